import { call, notify } from './call.js';
import { attr, byId, text } from './dom.js';

export const actions = {
  take: car => call('take', { car }),
  feature: car => call('feature', car ? { car } : {}),
  fire: item => call('fire', { id: item.id }, `Fired ${item.name}`),
  story: ({ kind, cars = [], event, time = 0 }) =>
    call('story', [['kind', kind], ...cars.map(car => ['car', car]), ...(event ? [['event', event], ['time', time]] : [])]),
};

const typingMs = 4000;

// controls wires the buttons and their keys. Digits go to the car number wherever the focus is.
export function controls(stories) {
  const number = byId('number');
  const modes = document.querySelectorAll('[data-mode]');
  let proposed, forget, heldSec;
  const typed = () => {
    const car = number.value.trim();
    number.value = '';
    number.blur();
    return car;
  };
  // A digit that was pressed by mistake must not wait to spoil the next number.
  number.oninput = () => {
    clearTimeout(forget);
    forget = setTimeout(typed, typingMs);
  };
  const take = () => {
    const [car, story] = [typed(), stories.release()];
    if (car) actions.take(car);
    else if (story) actions.story(story);
  };
  byId('take').onsubmit = event => {
    event.preventDefault();
    take();
  };
  // The story that the page shows is taken, since the director's proposal may have moved on.
  byId('next').onclick = () => (proposed ? actions.story(proposed) : call('next'));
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
    if (/^\d$/.test(event.key)) return number.focus();
    if (key === 'arrowdown' || key === 'arrowup') stories.move(key === 'arrowdown' ? 1 : -1);
    else if (key === 'escape') [typed, stories.release].forEach(clear => clear());
    else if (key === 'enter' && !event.target.closest('button, a')) take();
    else if (!button) return;
    else if (!event.repeat) button.click();
    event.preventDefault();
  });

  return ({ air, roster, outlook }) => {
    proposed = air.suggestion ? undefined : outlook.proposal;
    text(byId('next').firstChild, air.suggestion ? 'Accept' : 'Take next');
    attr(byId('hold'), 'aria-pressed', String(Boolean(air.heldSec)));
    // The director takes over again, which must not pass unseen.
    if (heldSec < 1 && !air.heldSec) notify('The hold has run out. The director is cutting again.', true);
    ({ heldSec } = air);
    attr(byId('feature'), 'aria-pressed', String(Boolean(roster.entries[air.shot.car]?.featured)));
    for (const button of modes) attr(button, 'aria-pressed', String(button.dataset.mode === air.mode));
  };
}
