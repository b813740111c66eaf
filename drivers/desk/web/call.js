import { attr, byId, text } from './dom.js';
import { address } from './stream.js';

let fade;

function notify(message, refused) {
  const notice = byId('notice');
  text(notice, message);
  attr(notice, 'data-refused', refused);
  notice.hidden = !message;
  clearTimeout(fade);
  fade = setTimeout(() => { notice.hidden = true; }, refused ? 6000 : 2000);
}

// call works a control, and shows the reason for a refusal, or else done. args are pairs, or an object.
export async function call(control, args, done = '') {
  try {
    // A take that arrived long after it was pressed would be a surprise on air.
    const signal = AbortSignal.timeout(5000);
    const response = await fetch(address(`api/${control}`), { method: 'POST', body: new URLSearchParams(args), signal });
    const answer = await response.text();
    notify(response.ok ? done : answer, !response.ok);
  } catch {
    notify('The rig did not answer.', true);
  }
}
