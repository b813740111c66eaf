import { around, chance, clamp } from './maths.js';
import { box, drawFaces, placed, prism } from './solids.js';
import { edgeM, pitLaneM, pitStallM } from './track.js';

const colours = {
  grass: '#5f9b57', mown: '#6aa660', gravel: '#d6c59a', pitLane: '#6b727d', asphalt: '#474d57', worn: '#444a54',
  white: '#eef0f2', red: '#d8463f', black: '#181b20', wall: '#dfe3e8', board: '#2d5f9e',
};
const wallM = -15;

function drawSky({ context, width, height, horizon, bearing, focal }) {
  const sky = context.createLinearGradient(0, horizon - height * 0.7, 0, horizon);
  sky.addColorStop(0, '#5b9bd8');
  sky.addColorStop(1, '#d9ebf5');
  context.fillStyle = sky;
  context.fillRect(0, 0, width, height);
  for (const [colour, rise, waves] of [['#a9c4cf', 0.05, 5], ['#87b097', 0.022, 9]]) {
    context.beginPath();
    context.moveTo(width, horizon + 1);
    context.lineTo(0, horizon + 1);
    for (let step = 0; step <= 48; step++) {
      const x = (width * step) / 48;
      const angle = bearing - Math.atan((x - width / 2) / focal);
      context.lineTo(x, horizon - focal * rise * (1 + 0.5 * Math.sin(angle * waves) + 0.25 * Math.sin(angle * (2 * waves + 3) + 1)));
    }
    context.fillStyle = colour;
    context.fill();
  }
  context.fillStyle = colours.grass;
  context.fillRect(0, Math.max(0, horizon), width, height);
}

// paveSlice adds the markings of the i-th slice of the track to the layers. Far away only the road is worth drawing.
function paveSlice(track, i, near, layers) {
  const [from, to] = [i * track.stepM, (i + 1) * track.stepM];
  const strip = (layer, a, b) => layers[layer].push([track.at(from, a), track.at(to, a), track.at(to, b), track.at(from, b)]);
  const fence = (layer, top) => layers[layer].push([track.at(from, wallM), track.at(to, wallM), track.at(to, wallM, top), track.at(from, wallM, top)]);
  const lane = clamp((track.pitReachM - Math.abs(around(from, track.lengthM))) / 50, 0, 1);
  strip('asphalt', -edgeM - 0.4, edgeM + 0.4);
  if (lane) strip('pitLane', edgeM + (pitLaneM - 3 - edgeM) * lane ** 2, edgeM + 4 + (pitStallM - edgeM) * lane);
  if (!near) return;

  const bend = track.bend(from);
  if (i % 6 < 3) [[wallM - 14, -edgeM], [edgeM, edgeM + 22]].forEach(([a, b]) => strip('mown', a, b));
  if (i % 4 < 2) strip('worn', -edgeM, edgeM);
  if (track.oval) strip('pitLane', wallM, -edgeM);
  else if (Math.abs(bend) > 0.007) strip('gravel', ...(bend > 0 ? [wallM, -edgeM - 2] : [edgeM + 2, -wallM]));
  for (const side of [-1, 1]) {
    const kerb = !track.oval && Math.abs(bend) > 0.004;
    strip(kerb && i % 2 ? 'red' : 'white', side * edgeM - (kerb ? 0.6 : 0.1), side * edgeM + (kerb ? 0.6 : 0.1));
  }
  if (lane === 1 && i % 2) strip('white', pitLaneM + 2.1, pitLaneM + 2.3);
  fence(i % 6 < 3 ? 'wall' : 'board', 1.1);
}

// drawGround paints the sky, and all that lies flat or low.
export function drawGround(view, track) {
  drawSky(view);
  const layers = { mown: [], gravel: [], pitLane: [], asphalt: [], worn: [], white: [], red: [], black: [], wall: [], board: [] };
  track.middle.forEach(([x, y], i) => {
    if (view.sees([x, y, 0], 32 + track.stepM)) paveSlice(track, i, view.focal / Math.max(1, view.depth([x, y, 0])) > view.width / 700, layers);
  });
  for (let square = 0; square < 39; square++) {
    const [along, across] = [Math.floor(square / 13) - 1.5, (square % 13) - edgeM];
    layers[square % 2 ? 'black' : 'white'].push([[0, 0], [1, 0], [1, 1], [0, 1]].map(([a, b]) => track.at(along + a, across + b)));
  }
  for (const [name, polygons] of Object.entries(layers)) view.fill(colours[name], ...polygons);
}

function tree(at, seed) {
  const heightM = 8 + 6 * chance(`height ${seed}`);
  const leaves = `hsl(${115 + 35 * chance(`hue ${seed}`)} 36% ${26 + 9 * chance(`shade ${seed}`)}%)`;
  const draw = ({ context, spot }) => {
    const [[x, foot, scale], [topX, top]] = [spot(at), spot([at[0], at[1], heightM * 0.65])];
    if (!scale) return;
    context.fillStyle = '#5a4636';
    context.fillRect(x - scale * 0.35, top, scale * 0.7, foot - top);
    context.beginPath();
    context.ellipse(topX, top, scale * heightM * 0.3, scale * heightM * 0.4, 0, 0, 2 * Math.PI);
    context.fillStyle = leaves;
    context.fill();
  };
  return { at, size: heightM, draw };
}

// building stands beside the track, with its front to the road.
function building(track, metres, acrossM, faces) {
  const at = track.at(metres, acrossM);
  const place = placed(at, track.heading(metres) - (Math.sign(acrossM) * track.infield * Math.PI) / 2);
  return { at, size: 18, draw: view => drawFaces(view, place, faces) };
}

function grandstand(seed) {
  const faces = prism([[6, 0, 11], [6, 1.5, 11], [-6, 8.5, 11], [-6, 0, 11]], [215, 12, 78], { 1: [215, 22, 44] });
  for (let seat = 0; seat < 70; seat++) {
    const [row, left] = [(seat % 5) / 5 + 0.06, Math.floor(seat / 5) * 1.5 - 10.3 + 0.4 * chance(`${seed} seat ${seat}`)];
    const corner = (rise, aside) => [6 - 12 * (row + rise), left + aside, 1.5 + 7 * (row + rise)];
    faces.push({ points: [corner(0, 0.8), corner(0.09, 0.8), corner(0.09, 0), corner(0, 0)], colour: [360 * chance(`${seed} shirt ${seat}`), 55, 72] });
  }
  return faces;
}

function garage() {
  const door = left => ({ points: [[4, left + 2.6, 0], [4, left + 2.6, 3.4], [4, left - 2.6, 3.4], [4, left - 2.6, 0]], colour: [215, 22, 26] });
  return [...box(-4, 4, 0, 5, 10, [215, 14, 90]), ...[-6.5, 0, 6.5].map(door)];
}

function gantry(track) {
  const at = track.at(0);
  const draw = view => {
    const panel = (left, right, bottom, top) => [track.at(0, left, bottom), track.at(0, right, bottom), track.at(0, right, top), track.at(0, left, top)];
    view.fill(colours.black, panel(-9.3, -9, 0, 8), panel(9, 9.3, 0, 8), panel(-9, 9, 6.5, 8));
    view.fill(colours.white, ...Array.from({ length: 24 }, (_, i) => panel(i * 0.75 - 9, i * 0.75 - 8.25, 6.5 + (i % 2) * 0.75, 7.25 + (i % 2) * 0.75)));
  };
  return { at, size: 12, draw };
}

// sceneryOf returns all that stands up around a track.
export function sceneryOf(track) {
  const things = [gantry(track)];
  const builtUpM = track.pitReachM * 0.6;
  for (let metres = -builtUpM; metres <= builtUpM; metres += 24) {
    things.push(building(track, metres, wallM - 20, grandstand(metres)), building(track, metres, pitStallM + 8, garage()));
  }
  const isClear = ([x, y]) => track.middle.every(point => Math.hypot(point[0] - x, point[1] - y) > 32);
  for (let seed = 0; seed < Math.min(420, track.lengthM / 9); seed++) {
    const metres = track.lengthM * chance(`along ${seed}`);
    const at = track.at(metres, (seed % 3 || track.oval ? -1 : 1) * (36 + 60 * chance(`across ${seed}`)));
    if (isClear(at) && Math.abs(around(metres, track.lengthM)) > builtUpM + 25) things.push(tree(at, seed));
  }
  return things;
}
