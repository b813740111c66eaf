import { call, notify } from './call.js';
import { attr, byId, text } from './dom.js';

export const actions = {
  take: car => call('take', { car }),
  feature: car => call('feature', car ? { car } : {}),
  camera: item => call('take', { car: typed(), camera: item.id }),
  fire: item => call('fire', { id: item.id }, `Fired ${item.name}`),
  story: ({ kind, cars = [], event, time = 0 }) =>
    call('story', [['kind', kind], ...cars.map(car => ['car', car]), ...(event ? [['event', event], ['time', time]] : [])]),
};

const typingMs = 4000;

// typed takes the car number out of its field.
export function typed() {
  const number = byId('number');
  const car = number.value.trim();
  number.value = '';
  number.blur();
  return car;
}

// holdWatcher returns the function that tells of a hold's end, which must not pass unseen.
function holdWatcher() {
  let held;
  return ({ air, race }) => {
    if (held && !air.heldSec && air.mode === held.mode) {
      const cutting = air.mode === 'auto' && !air.yieldSec ? ' The director is cutting again.' : '';
      if (held.leftSec < 1) notify(`The hold has run out.${cutting}`, true);
      else if (air.sequence?.story.kind + air.sequence?.name !== held.name && air.sequence?.by !== 'operator') {
        notify(`${race.phase === 'caution' && held.phase !== 'caution' ? 'The caution has ended the hold.' : 'The hold has ended early.'}${cutting}`, true);
      }
    }
    held = air.heldSec && { phase: race.phase, ...held, mode: air.mode, name: air.sequence?.story.kind + air.sequence?.name, leftSec: air.heldSec };
  };
}

// controls wires the buttons and their keys. Digits go to the car number wherever the focus is.
export function controls(stories) {
  const number = byId('number');
  const modes = document.querySelectorAll('[data-mode]');
  const watchHold = holdWatcher();
  let shown, typedAt;
  // A number stays until it is used. After a pause a digit begins a new one, so that a slip does not spoil it.
  const begin = () => {
    if (performance.now() - typedAt > typingMs) number.value = '';
    number.focus();
  };
  number.oninput = () => { typedAt = performance.now(); };
  const take = () => {
    const [car, story] = [typed(), stories.release()];
    if (car) actions.take(car);
    else if (story) actions.story(story);
  };
  byId('take').onsubmit = event => {
    event.preventDefault();
    take();
  };
  // What the page shows is taken, since the director may have moved on.
  byId('next').onclick = () => {
    const { air, outlook: { proposal } } = shown;
    const { car = '', camera = '' } = air.suggestion?.holds[0] ?? {};
    if (air.mode === 'suggest') call('accept', { car, camera });
    else if (proposal) actions.story(proposal);
    else call('next');
  };
  byId('interview').onclick = () => call('interview', { car: typed() });
  byId('hold').onclick = () => call('hold');
  byId('skip').onclick = () => call('skip');
  byId('replay').onclick = () => call('replay');
  byId('like').onclick = () => call('like', {}, 'Liked: more of this');
  byId('feature').onclick = () => actions.feature(typed());
  for (const button of modes) button.onclick = () => call('mode', { to: button.dataset.mode });

  // A button that kept the focus after a click would be pressed again by Enter. It lets go before
  // its own handler runs, so that a dialog that it opens does not hand the focus back on closing.
  document.addEventListener('click', event => event.detail && event.target.closest('button')?.blur(), { capture: true });
  for (const dialog of document.querySelectorAll('dialog')) dialog.querySelector('.shut').onclick = () => dialog.close();
  document.addEventListener('keydown', event => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
    const key = (event.shiftKey ? 'shift+' : '') + event.key.toLowerCase();
    const button = [...document.querySelectorAll('[data-key]')].find(b => b.dataset.key === key);
    if (/^\d$/.test(event.key)) return begin();
    if (key === 'arrowdown' || key === 'arrowup') stories.move(key === 'arrowdown' ? 1 : -1);
    else if (key === 'escape') [typed, stories.release].forEach(clear => clear());
    else if (key === 'enter' && !event.target.closest('button, a')) take();
    else if (!button) return;
    else if (!event.repeat) button.click();
    event.preventDefault();
  });

  return state => {
    const { air, roster } = shown = state;
    text(byId('next').firstChild, air.mode === 'suggest' ? 'Accept' : 'Take next');
    attr(byId('hold'), 'aria-pressed', String(Boolean(air.heldSec)));
    attr(byId('interview'), 'aria-pressed', String(Boolean(air.interview)));
    watchHold(state);
    attr(byId('feature'), 'aria-pressed', String(Boolean(roster.entries[air.shot.car]?.featured)));
    for (const button of modes) attr(button, 'aria-pressed', String(button.dataset.mode === air.mode));
  };
}
