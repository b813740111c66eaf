import { around, clamp } from './maths.js';

// The drawing runs this far behind the newest picture, so that there is always one to move towards.
const lagSec = 0.4;
const keptMs = 2500;
// A longer step in session time is a jump, as to a replay, and not motion.
const longestStepSec = 4;

// playback turns five pictures a second into smooth motion, at whatever speed they run.
export function playback() {
  let pictures = [];
  let time, askedAt;
  return {
    add(picture, now) {
      const last = pictures.at(-1);
      if (picture.time === last?.time) return;
      if (!last || picture.replay !== last.replay || picture.time < last.time || picture.time > last.time + longestStepSec) [pictures, time] = [[], undefined];
      pictures = pictures.filter((old, i) => now - old.arrived < keptMs || i === pictures.length - 1);
      pictures.push({ ...picture, arrived: now, byNumber: new Map(picture.cars.map(car => [car.n, car])) });
    },

    // at returns the field as it is to be drawn now. jumped is set on the first moment after a jump.
    at(now) {
      const [first, last] = [pictures[0], pictures.at(-1)];
      const rate = last.arrived > first.arrived ? (last.time - first.time) / ((last.arrived - first.arrived) / 1000) : 0;
      const goal = last.time + ((now - last.arrived) / 1000 - lagSec) * rate;
      const [jumped, before, wallSec] = [time === undefined, time ?? goal, Math.min(1, (now - (askedAt ?? now)) / 1000)];
      time = clamp(before + wallSec * rate + (goal - before - wallSec * rate) * Math.min(1, wallSec * 1.5), first.time, last.time);
      askedAt = now;

      const next = Math.max(0, pictures.findIndex(picture => picture.time >= time));
      const [from, to] = [pictures[Math.max(0, next - 1)], pictures[next]];
      const spanSec = to.time - from.time;
      const cars = to.cars.map(car => {
        const moved = around(car.p - (from.byNumber.get(car.n)?.p ?? car.p));
        const lapsPerSec = spanSec ? moved / spanSec : undefined;
        return { n: car.n, state: car.s, pct: car.p - (lapsPerSec ?? 0) * (to.time - time), lapsPerSec };
      });
      return { time, stepSec: Math.max(0, time - before), jumped, cars };
    },
  };
}
