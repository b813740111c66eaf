import { around, chance, clamp, ease } from './maths.js';
import { edgeM, pitLaneM, pitStallM } from './track.js';

// The states of a car, as in tape.go.
export const [inPits, spun] = [1, 2];

const lanesM = [-1.5, 1.5, -4.3, 4.3];
// A car moves over for one that is less than this far ahead.
const closeM = 13;

// steer keeps each running car in its lane until it closes on another there, so that cars pass side by side.
function steer(track, cars) {
  const running = cars.filter(car => !car.state).sort((a, b) => b.metres - a.metres);
  for (const car of running) {
    const gapTo = other => around(other.metres - car.metres, track.lengthM);
    const isFree = (lane, behindM) => !running.some(other => other !== car && other.lane === lane && gapTo(other) >= -behindM && gapTo(other) < closeM);
    if (isFree(car.lane, 0) && Math.abs(car.lane) < 2) continue;
    const beside = lanesM.filter(lane => Math.abs(lane - car.lane) < 3.5);
    car.lane = beside.find(lane => isFree(lane, lane === car.lane ? 0 : 6)) ?? lanesM.find(lane => isFree(lane, 0)) ?? car.lane;
  }
}

function goalOf(car) {
  if (car.state === inPits) return car.speed < 6 ? pitStallM : pitLaneM;
  return car.state === spun ? -edgeM - 1 : car.lane;
}

// field returns the function that puts the cars of a moment on the track.
export function field() {
  let known = new Map();
  return (track, { cars: timed, stepSec, jumped }) => {
    if (jumped) known = new Map();
    const cars = timed.map(({ n, state, pct, lapsPerSec }) => {
      const car = known.get(n) ?? { n, lane: lanesM[chance(n) < 0.5 ? 0 : 1], speed: 30 };
      return Object.assign(car, { state, metres: pct * track.lengthM, speed: lapsPerSec === undefined ? car.speed : lapsPerSec * track.lengthM });
    });
    steer(track, cars);
    for (const car of cars) {
      const [goal, was] = [goalOf(car), car.acrossM];
      car.acrossM = ease(was ?? goal, goal, stepSec, 1.2);
      const drift = clamp((track.infield * (goal - car.acrossM)) / Math.max(12, car.speed), -0.3, 0.3);
      const yaw = car.state === spun && car.speed < 12 ? 2 + chance(car.n) : drift;
      car.yaw = ease(car.yaw ?? yaw, yaw, stepSec, 0.9);
      car.at = track.at(car.metres, car.acrossM);
      car.heading = track.heading(car.metres) + car.yaw;
    }
    known = new Map(cars.map(car => [car.n, car]));
    return cars;
  };
}
