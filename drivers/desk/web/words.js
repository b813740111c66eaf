// How numbers and names are written.

const pad = (value, width) => String(value).padStart(width, '0');

export function clock(seconds) {
  const s = Math.max(0, Math.round(seconds));
  const minutes = Math.floor(s / 60);
  return minutes < 60 ? `${minutes}:${pad(s % 60, 2)}` : `${Math.floor(minutes / 60)}:${pad(minutes % 60, 2)}:${pad(s % 60, 2)}`;
}

export function lapTime(seconds) {
  if (!seconds) return '';
  return seconds < 60 ? seconds.toFixed(3) : `${Math.floor(seconds / 60)}:${pad((seconds % 60).toFixed(3), 6)}`;
}

export function gap(seconds, decimals = 1) {
  if (!seconds) return '';
  return `+${seconds < 100 ? seconds.toFixed(decimals) : clock(seconds)}`;
}

export const count = (n, noun) => `${n} ${noun}${n === 1 ? '' : 's'}`;

export const isRace = type => type !== 'practice' && type !== 'qualify';

// toLeader is a car's distance from its class leader.
export function toLeader(car, entry, type) {
  if (!isRace(type)) return car.place === 1 ? lapTime(entry.bestLap) : gap(car.gap, 3);
  if (car.place === 1) return 'Leader';
  return car.lapsDown ? `+${count(car.lapsDown, 'lap')}` : gap(car.gap);
}

export const statusWord = (status, type) =>
  ({ 'pit-lane': 'Pit', 'pit-stop': 'Pit', stricken: 'Slow', parked: 'Stop', gone: isRace(type) ? 'Out' : 'Box' })[status];

export const title = word => (word ? word[0].toUpperCase() + word.slice(1).replaceAll('-', ' ') : '');

export const flagWord = flag => ({ pacing: 'Pace lap', yellow: 'Local yellow', white: 'Final lap', red: 'Red flag' })[flag] ?? title(flag);

export function lapWord({ lap, totalLaps }) {
  if (!lap) return '';
  return totalLaps ? `Lap ${Math.min(lap, totalLaps)} / ${totalLaps}` : `Lap ${lap}`;
}

// surname drops the first name, and the digits that tell namesakes apart.
export function surname(driver = '') {
  const words = driver.trim().split(/\s+/);
  return words.slice(words.length > 1 ? 1 : 0).join(' ').replace(/(?<=\p{L})\d+$/u, '');
}

export const who = (roster, number) => `#${number}\u00a0${surname(roster.entries[number]?.driver)}`.trim();

export function cast(roster, story) {
  const cars = story.cars ?? [];
  const joiner = story.kind === 'pass' || story.event === 'pass' ? ' on ' : story.kind === 'battle' ? ' v ' : ', ';
  return cars.slice(0, 2).map(number => who(roster, number)).join(joiner) + (cars.length > 2 ? `\u00a0+${cars.length - 2}` : '');
}
