import { attr, byId, text } from './dom.js';
import { address } from './stream.js';

const patienceMs = 5000;
let fade, clockOffsetMs;

// The second half of a double click would undo a switch, or cut away from what the first half took.
let doubled = false;
for (const type of ['pointerdown', 'keydown', 'mousedown']) {
  addEventListener(type, event => { doubled = type === 'mousedown' && event.detail > 1; }, { capture: true });
}

// setClock learns the rig's clock, which a tablet's may not match.
export function setClock(_, { clock }) {
  if (clock) clockOffsetMs = clock - Date.now();
}

export function notify(message, refused) {
  const notice = byId('notice');
  text(notice, message);
  attr(notice, 'data-refused', refused);
  notice.hidden = !message;
  clearTimeout(fade);
  fade = setTimeout(() => { notice.hidden = true; }, refused ? 6000 : 2000);
}

// call works a control, and shows the reason for a refusal, or else done. args are pairs, or an object.
// It resolves to true if the rig did as it was asked.
export async function call(control, args, done = '') {
  if (doubled) return;
  try {
    // A take that aired after the page had given up on it would be a surprise, so the rig is told when that is.
    const body = new URLSearchParams(args);
    if (clockOffsetMs !== undefined) body.set('before', Date.now() + clockOffsetMs + patienceMs - 1000);
    const response = await fetch(address(`api/${control}`), { method: 'POST', body, signal: AbortSignal.timeout(patienceMs) });
    const answer = await response.text();
    notify(response.ok ? done : answer, !response.ok);
    return response.ok;
  } catch {
    notify('The rig did not answer in time. Press again once it is back.', true);
  }
}
