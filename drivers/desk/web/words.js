// How numbers and names are written.

import { label } from './labels.js';

const pad = (value, width) => String(value).padStart(width, '0');

export function clock(value) {
  const s = Math.max(0, Math.round(value));
  const minutes = Math.floor(s / 60);
  return minutes < 60 ? `${minutes}:${pad(s % 60, 2)}` : `${Math.floor(minutes / 60)}:${pad(minutes % 60, 2)}:${pad(s % 60, 2)}`;
}

export function lapTime(value) {
  if (!value) return '';
  return value < 60 ? value.toFixed(3) : `${Math.floor(value / 60)}:${pad((value % 60).toFixed(3), 6)}`;
}

// seconds never rounds a real gap down to 0.0.
export const seconds = value => (value < 0.1 ? Math.max(0.01, value).toFixed(2) : value < 100 ? value.toFixed(1) : clock(value));

// gap is to a tenth in a race, and to a thousandth between best laps.
export function gap(value, type) {
  if (!(value > 0)) return '';
  return `+${isRace(type) || value >= 100 ? seconds(value) : value.toFixed(3)}`;
}

export const runningClock = value => (value < 60 ? value.toFixed(1) : `${Math.floor(value / 60)}:${pad((value % 60).toFixed(1), 4)}`);

export const signed = (value, decimals) => `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(decimals)}`;

export const moved = places => (places ? `${places > 0 ? '▲' : '▼'} ${Math.abs(places)}` : '');

export const points = value => String(Math.round((value ?? 0) * 100) / 100);

// lengthWord gives a number of laps or else of minutes.
export const lengthWord = ({ laps, minutes }) => (laps ? label('laps', { count: laps }) : minutes ? label('minutes', { count: minutes }) : '');

export const isRace = type => type !== 'practice' && type !== 'qualify';

export const beforeStart = flag => flag === 'grid' || flag === 'pacing';

// toLeader is a car's distance from its class leader.
export function toLeader(car, entry, type) {
  if (!isRace(type)) return car.place === 1 ? lapTime(entry.bestLap) : gap(car.gap, type);
  if (car.place === 1) return label(car.status === 'finished' && !car.provisional ? 'winner' : 'leader');
  if (car.penalty === 'demoted' && !car.lapsDown && !car.gap) return label('penalty');
  return car.lapsDown ? `+${lengthWord({ laps: car.lapsDown })}` : gap(car.gap, type);
}

// statusWord is undefined for a car that is running or has finished.
export function statusWord({ status, out, unsure, penalty, nonStarter }, type) {
  if (penalty === 'disqualified') return label('disqualified');
  if (nonStarter && out) return label('non-starter');
  if (unsure) return label('no-signal');
  if (out && isRace(type) && status !== 'finished') return label('out');
  const name = { 'pit-lane': 'in-pits', 'pit-stop': 'in-pits', stricken: 'slow', parked: 'parked', gone: isRace(type) ? 'away' : 'in-garage' }[status];
  return name && label(name);
}

export const penaltyWord = penalty => ({ black: 'Black flag', meatball: 'Repair flag' })[penalty] ?? title(penalty);

// sanctionWord is short enough for a tower. It is empty while nothing stands against the car.
export function sanctionWord({ investigated, seconds: added, places, points: docked, disqualified } = {}) {
  if (disqualified) return label('disqualified');
  return [added && label('mark-seconds', { count: added }), places && `▼${places}`, docked && label('mark-points', { count: docked }), investigated && label('mark-investigation')].filter(Boolean).join(' ');
}

// sessionWord returns a session's own name. Those that the rig gives to nameless sessions are labels.
export function sessionWord(type, name) {
  const count = Number(/^Race (\d+)$/.exec(name)?.[1]);
  if (count) return label('numbered-race', { count });
  const [english, usual] = { qualify: ['Qualifying', 'qualifying'], practice: ['Practice', 'practice'] }[type] ?? ['Race', 'race'];
  return name && name !== english ? name : label(usual);
}

export const title = word => (word ? word[0].toUpperCase() + word.slice(1).replaceAll('-', ' ') : '');

// storyWord names a kind of story. A program's own kinds begin with "custom:", which means nothing to a reader.
export const storyWord = kind => title(kind?.replace(/^custom:/, '').replaceAll('_', ' '));

export const flagWord = flag => ({ grid: 'On the grid', pacing: 'Pace lap', yellow: 'Local yellow', white: 'Final lap', red: 'Red flag' })[flag] ?? title(flag);

export function lapWord({ lap, totalLaps }) {
  if (!lap) return '';
  return totalLaps ? label('lap-of', { count: Math.min(lap, totalLaps), total: totalLaps }) : label('lap', { count: lap });
}

export const who = (roster, number) => `#${number}\u00a0${roster.entries[number]?.short ?? ''}`.trim();

export function cast(roster, story) {
  const cars = story.cars ?? [];
  const joiner = story.kind === 'pass' || story.event === 'pass' ? ' on ' : story.kind === 'battle' ? ' v ' : ', ';
  return cars.slice(0, 2).map(number => who(roster, number)).join(joiner) + (cars.length > 2 ? `\u00a0+${cars.length - 2}` : '');
}
