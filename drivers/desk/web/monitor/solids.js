import { cross, dot, minus, unit } from './maths.js';

const sun = unit([0.35, -0.5, 0.8]);

// placed returns the function that turns [forwards, left, up] from a thing's own middle into a point of the world.
export function placed([x, y], heading) {
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  return ([forwards, left, up]) => [x + cos * forwards - sin * left, y + sin * forwards + cos * left, up];
}

// prism makes the faces of a convex solid from its side view. Each corner is [forwards, up, half the width
// there], and they go over the top from the front to the back. colours[i] replaces the colour after corner i.
export function prism(corners, colour, colours = {}) {
  const [left, right] = [1, -1].map(side => corners.map(([forwards, up, half]) => [forwards, side * half, up]));
  const next = i => (i + 1) % corners.length;
  return [
    { points: [...left].reverse(), colour }, { points: right, colour },
    ...corners.map((_, i) => ({ points: [left[i], left[next(i)], right[next(i)], right[i]], colour: colours[i] ?? colour })),
  ];
}

export const box = (back, front, bottom, top, half, colour) => prism([[front, bottom, half], [front, top, half], [back, top, half], [back, bottom, half]], colour);

// drawFaces paints those that face the camera, in order, lit by the sun. A colour is [hue, saturation, lightness].
export function drawFaces(view, place, faces) {
  for (const { points, colour: [hue, saturation, lightness] } of faces) {
    const world = points.map(place);
    const normal = unit(cross(minus(world[2], world[0]), minus(world.at(-1), world[1])));
    if (dot(normal, minus(view.from, world[0])) > 0) view.fill(`hsl(${hue} ${saturation}% ${lightness * (0.82 + 0.24 * dot(normal, sun))}%)`, world);
  }
}
