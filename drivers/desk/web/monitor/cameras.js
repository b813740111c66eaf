import { inPits } from './field.js';
import { around, chance, clamp, distance, ease } from './maths.js';
import { pitLaneM } from './track.js';

// A neighbour within this distance is kept in the frame.
const companyM = 60;

// zoomed points a long lens so that the frame is widthM wide where the cars are.
function zoomed(from, to, widthM) {
  const rangeM = distance(from, to);
  return { from, to, zoom: Math.max(0.7, rangeM / widthM), clearM: rangeM - 5 };
}

// The car on air stays within this share of the frame's width from its middle, which is clear of the timing tower.
const offCentre = 0.18;

// favouring turns a camera that frames two cars towards the one on air, when there is no room for both.
function favouring(subject, camera) {
  const { from, to, zoom } = camera;
  const bearing = point => Math.atan2(point[1] - from[1], point[0] - from[0]);
  const off = Math.abs(around(bearing(subject) - bearing(to), 2 * Math.PI));
  const kept = Math.min(1, Math.atan(offCentre / zoom) / off);
  return { ...camera, to: [subject[0] + (to[0] - subject[0]) * kept, subject[1] + (to[1] - subject[1]) * kept, to[2]] };
}

// Each role places the camera for a car. reachM is how far ahead its neighbour is, and style tells two cameras of a role apart.
const roles = {
  trackside(track, car, reachM, style) {
    const spacingM = track.lengthM / Math.max(4, Math.round(track.lengthM / 330));
    const postM = (Math.round(car.metres / spacingM + 0.3 - style) + style) * spacingM;
    const from = track.at(postM, car.state === inPits ? 4 : -20 - 8 * style, 7 + 7 * style);
    const [here, there] = [track.at(car.metres, car.acrossM), track.at(car.metres + reachM, car.acrossM)];
    // Cars that come head on need less room than cars seen from the side.
    const bearing = point => Math.atan2(point[1] - from[1], point[0] - from[0]);
    const spreadM = Math.abs(around(bearing(here) - bearing(there), 2 * Math.PI)) * distance(from, here);
    const widthM = 24 + Math.max(2 * spreadM, 0.5 * Math.abs(reachM));
    return favouring(here, zoomed(from, track.at(car.metres + reachM / 2, car.acrossM * 0.7, 0.6), widthM));
  },
  aerial(track, car, reachM, style) {
    const middleM = car.metres + reachM / 2;
    const from = track.at(middleM + 55 - 20 * style, -30, 32 + 30 * style);
    return favouring(car.at, zoomed(from, track.at(middleM, car.acrossM / 2), 46 + 20 * style + Math.abs(reachM)));
  },
  chase: (track, car, _, style) => ({ from: track.at(car.metres - 10 - 4 * style, car.acrossM, 3.4 + style), to: track.at(car.metres + 9, car.acrossM, 0.2), zoom: 0.85 }),
  rear: (track, car) => ({ from: track.at(car.metres + 11, car.acrossM + 1, 3.2), to: track.at(car.metres - 9, car.acrossM, 0.1), zoom: 0.85 }),
  onboard(_, { at: [x, y], heading }) {
    const ahead = (metres, upM) => [x + Math.cos(heading) * metres, y + Math.sin(heading) * metres, upM];
    return { from: ahead(-0.1, 1.6), to: ahead(30, 0.2), zoom: 0.62, aboard: true };
  },
  'pit-lane': (track, car) => zoomed(track.at(car.metres + 17, Math.min(pitLaneM, car.acrossM) - 7, 4.5), track.at(car.metres, car.acrossM, 0.9), 24),
  scenic: (track, car, _, style) => ({ ...zoomed(track.at(car.metres + 90, 40 + 30 * style, 26), track.at(car.metres - 10, 0, 6), 130), clearM: 40 }),
};

// reachOf is the distance along the road to the car's nearest company, which may be behind it.
function reachOf(track, cars, car) {
  const gaps = cars.filter(other => other !== car && (other.state === inPits) === (car.state === inPits)).map(other => around(other.metres - car.metres, track.lengthM));
  const nearest = gaps.reduce((best, gap) => (Math.abs(gap) < Math.abs(best) ? gap : best), Infinity);
  return Math.abs(nearest) > companyM ? 0 : nearest * clamp((companyM - Math.abs(nearest)) / 15, 0, 1);
}

// operator returns the function that aims the camera on air.
export function operator() {
  let shot, reachM;
  return (track, cars, picture, { stepSec, jumped }) => {
    const car = cars.find(({ n }) => n === picture.car);
    if (!car) return roles.scenic(track, { metres: 0 }, 0, 0);
    const [goal, current] = [reachOf(track, cars, car), `${picture.car} ${picture.camera}`];
    reachM = current === shot && !jumped ? ease(reachM, goal, stepSec, 2.5) : goal;
    shot = current;
    return (roles[picture.role] ?? roles.trackside)(track, car, reachM, chance(picture.camera));
  };
}
