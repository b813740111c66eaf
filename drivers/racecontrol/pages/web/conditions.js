import { el } from './dom.js';
import { title } from './words.js';

const anyOf = (label, values) => values?.length && `${label}: ${values.join(', ')}`;

// conditions words what must hold for a template to be a candidate.
export function conditions({ conditions: c = {}, score } = {}) {
  return el('div.chips', [
    anyOf('Story', c.stories), anyOf('Phase', c.racePhase), anyOf('Session', c.sessionTypes), anyOf('Flag', c.requiresFlag), anyOf('Gap', c.trends),
    c.requiresBattle && 'A battle is on',
    c.requiresPitting && 'A car is pitting',
    c.requiresPaceCar && 'Has a pace car',
    c.teamDriverRequired && 'A featured driver is on track',
    c.teamDriverOut && `Featured driver: ${c.teamDriverOut.replaceAll('-', ' ')}`,
    c.minCarsOnTrack && `${c.minCarsOnTrack} or more cars`,
    c.lapsRemainingMin && `Laps left: ${c.lapsRemainingMin} or more`,
    c.lapsRemainingMax && `Laps left: ${c.lapsRemainingMax} or fewer`,
    c.replayOf && `${title(c.replayOf)} replay`,
    score && score !== 1 && `Weight ${Number(score.toFixed(2))}`,
  ].filter(Boolean).map(words => el('.chip', words)));
}
