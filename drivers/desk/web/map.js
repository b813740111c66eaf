import { attr, badge, el, list, press, text } from './dom.js';
import { height, pointsOf, shapes, svg, width } from './shapes.js';
import { tallyOf } from './tower.js';

// The pit lane runs beside this share of the lap, either side of the line.
const pitReach = 0.085;
const pitOffset = 52;
// Neighbours in class run either side of the middle, so that a pack can be read.
const laneOffset = 11;
const samples = 600;

// draw paints a shape, and returns the function that places a car on it.
function draw(canvas, shape) {
  const path = svg('path', { d: shapes[shape], class: 'asphalt' });
  const lane = svg('polyline', { class: 'lane' });
  const label = svg('text', { class: 'label' });
  canvas.replaceChildren(svg('path', { d: shapes[shape], class: 'verge' }), lane, path, label);
  const { points } = pointsOf(shape, samples);
  const onTrack = (pct, aside = 0) => {
    const at = (pct - Math.floor(pct)) * samples;
    const [a, b, t] = [points[Math.floor(at) % samples], points[(Math.floor(at) + 1) % samples], at % 1];
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const across = aside / Math.hypot(dx, dy);
    return { x: a.x + dx * t + dy * across, y: a.y + dy * t - dx * across };
  };
  const inPits = pct => {
    const fromLine = Math.max(-pitReach, Math.min(pitReach, pct - Math.round(pct)));
    const { x, y } = onTrack(fromLine);
    return { x, y: y - pitOffset * Math.min(1, (1 - Math.abs(fromLine) / pitReach) * 4) };
  };
  lane.setAttribute('points', [-1, -0.75, 0.75, 1].map(t => inPits(t * pitReach)).map(p => `${p.x},${p.y}`).join(' '));
  const line = points[0];
  canvas.append(svg('path', { d: `M${line.x} ${line.y - 20}v40`, class: 'finish' }));
  label.setAttribute('x', line.x);
  label.setAttribute('y', line.y - pitOffset - 24);
  text(label, 'PIT LANE');
  return car => (car.status?.startsWith('pit') ? inPits(car.pct) : onTrack(car.pct, car.place % 2 ? laneOffset : -laneOffset));
}

// map moves a marker per car by CSS transitions, which leave the page idle between ticks.
export function map(parent, take) {
  const canvas = svg('svg', { viewBox: `0 0 ${width} ${height}` });
  const field = el('div.field');
  parent.append(canvas, field);
  let state, shape, place, box, drawnIn;
  new ResizeObserver(([entry]) => {
    box = entry.contentRect;
    // Markers shrink with a small map, or a pack would be one heap.
    field.style.fontSize = `${Math.max(0.7, Math.min(1, box.width / 700, box.height / 340))}rem`;
    if (state) render(state);
  }).observe(parent);

  const show = list(field, car => car.n, ({ n }) => {
    const number = badge();
    const node = el('div.marker', number.node);
    node.dataset.car = n;
    if (take) press(node, () => take(n));
    let pct;
    const update = car => {
      const { x, y } = place(car);
      const scale = Math.min(box.width / width, box.height / height);
      const step = Math.abs(car.pct - pct - Math.round(car.pct - pct));
      const story = state.air.sequence?.story.cars ?? [];
      pct = car.pct;
      number.update(n, state.roster.entries[n]);
      // A slow glide hides uneven ticks, but would cut across the infield after a long step.
      attr(node, 'data-glide', drawnIn === box && (step < 0.015 ? 'slow' : step < 0.1 && 'quick'));
      attr(node, 'data-status', car.status);
      attr(node, 'data-tally', state.air.shot.car === n && tallyOf(state.air));
      attr(node, 'data-named', car.place === 1 || story.slice(0, 2).includes(n) || Boolean(state.roster.entries[n]?.featured));
      node.style.transform = `translate(${(box.width / 2 + (x - width / 2) * scale).toFixed(1)}px, ${(box.height / 2 + (y - height / 2) * scale).toFixed(1)}px)`;
    };
    return { node, update };
  });

  function render(current) {
    state = current;
    const wanted = state.roster.oval ? 'oval' : 'road';
    if (wanted !== shape) [shape, place, drawnIn] = [wanted, draw(canvas, wanted), undefined];
    if (!box?.height) return;
    // Moving an element in the document would end its transition, so the order is one that does not change.
    show(state.race.cars.filter(car => car.status !== 'gone').sort((a, b) => (a.n < b.n ? -1 : 1)));
    drawnIn = box;
  }
  return render;
}
