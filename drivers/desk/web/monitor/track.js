import { pointsOf } from '../shapes.js';
import { around } from './maths.js';

// Places across the road are in metres from its middle, towards the infield.
export const [edgeM, pitLaneM, pitStallM] = [6.5, 15, 19.5];

// trackOf lays the generic shape out at the track's real length.
export function trackOf({ lengthM, oval }) {
  const count = 12 * Math.min(150, Math.ceil(lengthM / 48));
  const stepM = lengthM / count;
  const { length, points } = pointsOf(oval ? 'oval' : 'road', count);
  const middle = points.map(({ x, y }) => [(x * lengthM) / length, (-y * lengthM) / length]);
  const of = (all, i) => all[((i % count) + count) % count];
  const headings = middle.map((_, i) => Math.atan2(of(middle, i + 1)[1] - of(middle, i - 1)[1], of(middle, i + 1)[0] - of(middle, i - 1)[0]));
  const infield = oval ? 1 : -1;

  function heading(metres) {
    const i = Math.floor(metres / stepM);
    return of(headings, i) + around(of(headings, i + 1) - of(headings, i), 2 * Math.PI) * (metres / stepM - i);
  }
  // at returns the point that is so many metres from the line, across the road and above it.
  function at(metres, acrossM = 0, upM = 0) {
    const i = Math.floor(metres / stepM);
    const [a, b, share, angle] = [of(middle, i), of(middle, i + 1), metres / stepM - i, heading(metres)];
    return [a[0] + (b[0] - a[0]) * share - Math.sin(angle) * acrossM * infield, a[1] + (b[1] - a[1]) * share + Math.cos(angle) * acrossM * infield, upM];
  }
  // bend is the turn towards the infield, in radians a metre.
  const bend = metres => (infield * around(heading(metres + 15) - heading(metres - 15), 2 * Math.PI)) / 30;

  return { lengthM, oval, count, stepM, infield, middle, pitReachM: Math.min(330, lengthM * (oval ? 0.2 : 0.11)), at, heading, bend };
}
