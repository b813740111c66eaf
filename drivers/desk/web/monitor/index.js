// The monitor draws the race from each car's share of the lap, which is all that timing gives.
// The track, the scenery, the paint and each car's place across the road are made up.

import { operator } from './cameras.js';
import { drawCar, drawTags, paintCars } from './cars.js';
import { field } from './field.js';
import { lens } from './lens.js';
import { playback } from './playback.js';
import { drawGround, sceneryOf } from './scenery.js';
import { trackOf } from './track.js';

const frameMs = 1000 / 30;
const widestPx = 1920;

// monitor animates a canvas, and returns the function that takes each new set and picture.
export function monitor(canvas) {
  const context = canvas.getContext('2d', { alpha: false });
  const [tape, place, aim] = [playback(), field(), operator()];
  let set, picture, track, scenery;
  let [drawnAt, toldAt] = [0, 0];

  function draw(now) {
    const moment = tape.at(now);
    const cars = place(track, moment);
    const camera = aim(track, cars, picture, moment);
    const view = lens(context, camera);
    drawGround(view, track);
    const things = [
      // A long lens would otherwise be blinded by a tree.
      ...scenery.filter(thing => view.sees(thing.at, thing.size) && view.depth(thing.at) > (camera.clearM ?? -Infinity)),
      ...cars.filter(car => view.sees(car.at, 4)).map(car => ({ at: car.at, draw: () => drawCar(view, car, moment.time) })),
    ];
    for (const thing of things.sort((a, b) => view.depth(b.at) - view.depth(a.at))) thing.draw(view);
    drawTags(view, cars, set.cars, picture.car, camera.aboard);
  }

  // A picture that has stood still for a while is not drawn again.
  function frame(now) {
    requestAnimationFrame(frame);
    const width = Math.min(widestPx, Math.round(canvas.clientWidth * devicePixelRatio));
    const resized = width !== canvas.width;
    if (!picture?.cars.length || !width || now - drawnAt < frameMs - 3 || (now - toldAt > 2000 && drawnAt > toldAt && !resized)) return;
    if (resized) [canvas.width, canvas.height] = [width, Math.round((width * 9) / 16)];
    drawnAt = now;
    draw(now);
  }
  requestAnimationFrame(frame);

  return (newSet, newPicture) => {
    if (newSet.lengthM !== set?.lengthM || newSet.oval !== set?.oval) {
      track = trackOf(newSet);
      scenery = sceneryOf(track);
    }
    paintCars(Object.keys(newSet.cars));
    [set, picture, toldAt] = [newSet, newPicture, performance.now()];
    tape.add(picture, toldAt);
  };
}
