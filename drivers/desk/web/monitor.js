import { attr, byId, text } from './dom.js';
import { overlay } from './graphics/index.js';
import { monitor } from './monitor/index.js';
import { follow } from './stream.js';

const [canvas, slate] = [byId('picture'), byId('slate')];
const [show, graphics] = [monitor(canvas), overlay(document.body)];

function slateOf({ cars, replay }) {
  if (cars.length) return '';
  return replay ? 'The monitor has no record of this moment' : 'Waiting for the race';
}

// The desk shows this page under the name "preview".
follow(location.pathname.endsWith('/preview') ? 'preview' : 'monitor', (state, changes) => {
  const { picture } = state;
  if (changes.set || changes.picture) show(state.set, picture);
  graphics.render(state, changes);
  attr(canvas, 'data-car', picture.car);
  attr(canvas, 'data-role', picture.role);
  text(slate, slateOf(picture));
  text(byId('source'), ['Drawing', picture.camera].filter(Boolean).join(' · '));
}, (linked, state) => {
  graphics.linked(linked, state);
  if (!linked && !state.graphics?.lasting) text(slate, 'No signal');
});
