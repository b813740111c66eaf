// The overlay's title, colours and graphics.
import { byId, el, list } from '../../web/dom.js';
import { all, fill, take } from './fields.js';
import { save } from './link.js';

const names = { standings: 'Timing tower', driver: 'Name plate', replay: 'Replay label', wipe: 'Replay wipe' };
const nameOf = id => names[id] ?? id[0].toUpperCase() + id.slice(1).replace('-', ' ');

const saveLook = (control, look) => save(control, { look });

for (const field of all('[data-look]')) {
  field.addEventListener('change', () => {
    const value = take(field);
    saveLook(field, { [field.dataset.look]: value });
  });
}
byId('usual-colours').addEventListener('click', event => saveLook(event.target, { accent: '', background: '', text: '' }));

const showGraphics = list(byId('graphics'), graphic => graphic.id, ({ id }) => {
  const box = Object.assign(el('input'), { type: 'checkbox', name: id });
  box.addEventListener('change', () => {
    const on = take(box) === 'true';
    saveLook(box, { graphics: { [id]: on } });
  });
  return { node: el('label', box, nameOf(id)), update: graphic => fill(box, graphic.on) };
});

export function showLook({ look, graphics }) {
  for (const field of all('[data-look]')) fill(field, look[field.dataset.look]);
  byId('usual-colours').disabled = !look.accent && !look.background && !look.text;
  showGraphics(graphics.map(id => ({ id, on: look.graphics?.[id] !== false })));
}
