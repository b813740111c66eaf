import { inkOn } from '../dom.js';
import { spun } from './field.js';
import { clamp, distance } from './maths.js';
import { box, drawFaces, placed, prism } from './solids.js';

const [glass, rubber, steel] = [[215, 35, 17], [220, 10, 9], [220, 8, 62]];

// disc is a wheel as it is seen from one side of the car.
function disc(forwards, side, radius, colour) {
  const points = Array.from({ length: 10 }, (_, i) => [forwards - side * radius * Math.cos((i * Math.PI) / 5), side * 1.01, 0.36 + radius * Math.sin((i * Math.PI) / 5)]);
  return { points, colour };
}

// modelOf returns the faces of the n-th car, with the wing apart since it is in front of the cabin or behind it.
// Steps of the golden angle give colours that are far apart.
function modelOf(n) {
  const [paint, trim] = [[(2 + n * 137.5) % 360, 78, [54, 48, 66, 59][n % 4]], [[210, 14, 92], [220, 20, 16], [210, 14, 92]][n % 3]];
  const flat = (front, back, frontUp, backUp, left, right, colour) => ({ points: [[front, left, frontUp], [back, left, backUp], [back, right, backUp], [front, right, frontUp]], colour });
  const lamps = (forwards, up, colour) => [1, -1].map(side => {
    const points = [[forwards, side * 0.62 + 0.2, up], [forwards, side * 0.62 + 0.2, up + 0.13], [forwards, side * 0.62 - 0.2, up + 0.13], [forwards, side * 0.62 - 0.2, up]];
    return { points: forwards > 0 ? points : points.reverse(), colour };
  });
  return {
    body: [
      ...[1.45, -1.4].flatMap(axle => box(axle - 0.3, axle + 0.3, 0, 0.5, 0.98, rubber)),
      ...prism([[2.35, 0.14, 0.92], [2.35, 0.46, 0.92], [1.1, 0.8, 1], [-2.25, 0.86, 1], [-2.25, 0.2, 1]], paint),
      flat(2.35, 1.1, 0.46, 0.8, 0.22, -0.22, trim), ...lamps(2.35, 0.29, [55, 100, 96]), ...lamps(-2.25, 0.62, [0, 100, 58]),
      ...[1, -1].flatMap(side => [1.45, -1.4].flatMap(axle => [disc(axle, side, 0.37, rubber), disc(axle, side, 0.2, steel)])),
    ],
    cabin: [...prism([[1.05, 0.8, 0.84], [0.25, 1.24, 0.62], [-0.8, 1.24, 0.62], [-1.75, 0.85, 0.84]], glass, { 1: paint }), flat(0.25, -0.8, 1.24, 1.24, 0.2, -0.2, trim)],
    wing: [...box(-2.2, -2.05, 0.86, 1.18, 0.4, rubber), ...box(-2.42, -1.98, 1.18, 1.25, 0.96, trim)],
  };
}

const models = new Map();

// paintCars gives each new car its paint. Going through the whole field in order makes every page agree.
export function paintCars(numbers) {
  for (const number of numbers) if (!models.has(number)) models.set(number, modelOf(models.size));
}

function drawSmoke(view, place, time) {
  for (let puff = 0; puff < 6; puff++) {
    const age = (time * 0.5 + puff / 6) % 1;
    const [x, y, scale] = view.spot(place([-1.5 - 2 * age, Math.sin(puff * 2.4) * age * 2, 0.6 + 2.6 * age]));
    view.context.beginPath();
    view.context.arc(x, y, scale * (0.5 + 1.3 * age), 0, 2 * Math.PI);
    view.context.fillStyle = `rgb(235 235 230 / ${0.5 * (1 - age)})`;
    view.context.fill();
  }
}

export function drawCar(view, car, time) {
  paintCars([car.n]);
  const { body, cabin, wing } = models.get(car.n);
  const place = placed(car.at, car.heading);
  const fromBehind = distance(view.from, place([-1, 0, 0])) < distance(view.from, place([1, 0, 0]));
  view.fill('#0005', [[2.5, 1.15, 0], [-2.5, 1.15, 0], [-2.5, -1.15, 0], [2.5, -1.15, 0]].map(place));
  drawFaces(view, place, fromBehind ? [...body, ...cabin, ...wing] : [...body, ...wing, ...cabin]);
  if (car.state === spun) drawSmoke(view, place, time);
}

// The colours of the classes, as in palette.css.
const classColours = ['#6cb8f5', '#f0d06b', '#6fdcb4', '#f59ac4', '#cdd5df'];
const mostTags = 6;

// drawTags numbers the cars near the one on air, which is named too. A tag that would cover another is left out.
export function drawTags(view, cars, liveries, onAir, aboard) {
  const { context } = view;
  const middle = cars.find(car => car.n === onAir)?.at ?? view.from;
  const near = cars.filter(car => view.sees(car.at, 0) && !(aboard && car.n === onAir) && distance(car.at, middle) < 90);
  const size = view.height / 46;
  const taken = [];
  context.font = `700 ${size}px ${getComputedStyle(context.canvas).fontFamily}`;
  context.textBaseline = 'middle';
  for (const car of near.sort((a, b) => distance(a.at, middle) - distance(b.at, middle)).slice(0, mostTags)) {
    const livery = liveries[car.n] ?? { class: 0 };
    const colour = livery.colour ?? classColours[livery.class % classColours.length];
    const parts = [[car.n, colour, inkOn(colour)], ...(car.n === onAir && livery.short ? [[livery.short.slice(0, 24), '#ffffff', '#0b0d11']] : [])];
    const widths = parts.map(([words]) => context.measureText(words).width + size * 0.7);
    const [x, roof, scale] = view.spot([car.at[0], car.at[1], 1.3]);
    const [width, height] = [widths.reduce((a, b) => a + b), size * 1.35];
    const tag = { left: x - width / 2, right: x + width / 2, top: roof - clamp(scale * 0.5, size * 0.6, size * 1.6) - height };
    if (!scale || taken.some(other => other.left < tag.right && tag.left < other.right && Math.abs(other.top - tag.top) < height)) continue;
    taken.push(tag);
    context.beginPath();
    for (const [dx, dy] of [[-0.3, 0], [0.3, 0], [0, 0.4]]) context.lineTo(x + dx * size, tag.top + height - 1 + dy * size);
    context.fillStyle = parts.at(-1)[1];
    context.fill();
    let { left } = tag;
    parts.forEach(([words, ground, ink], i) => {
      context.fillStyle = ground;
      context.fillRect(left, tag.top, widths[i], height);
      context.fillStyle = ink;
      context.fillText(words, left + size * 0.35, tag.top + height * 0.54);
      left += widths[i];
    });
  }
}
