// A point is [east, north, up], in metres.

export const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const distance = (a, b) => Math.hypot(...minus(a, b));
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export function unit(a) {
  const length = Math.hypot(...a) || 1;
  return [a[0] / length, a[1] / length, a[2] / length];
}

// around returns the shortest way round a loop, which may be backwards.
export const around = (difference, loop = 1) => difference - loop * Math.round(difference / loop);

// ease moves a value towards a goal, most of the way in the given time.
export const ease = (value, goal, stepSec, takesSec) => value + (goal - value) * Math.min(1, (2 * stepSec) / takesSec);

// chance gives a number from 0 up to 1 that is always the same for a key.
export function chance(key) {
  let hash = 2166136261;
  for (const letter of String(key)) hash = Math.imul(hash ^ letter.codePointAt(0), 16777619);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822507);
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}
