// The page's link with the rig: it follows the state, and sends one action at a time.
import { attr, byId, text } from '../../web/dom.js';
import { sentence } from './fields.js';

const token = new URLSearchParams(location.search).get('token');
const pollMs = 1000;

// address adds the token of the link that opened this page.
export function address(path, query = {}) {
  const search = new URLSearchParams(token ? { ...query, token } : query).toString();
  return search ? `${path}?${search}` : path;
}

let state;
let render;
let queue = Promise.resolve();
let waiting = 0;
let asked = 0;

// follow calls show(state) about once a second, and after each action.
export async function follow(show) {
  render = show;
  const before = asked;
  const idle = waiting === 0;
  const fresh = await fetch(address('state'), { signal: AbortSignal.timeout(5000) }).then(r => r.json()).catch(() => null);
  byId('lost').hidden = Boolean(fresh);
  setTimeout(follow, pollMs, show);
  // An answer that crossed an action may be older than the action's own.
  if (fresh && idle && asked === before) render(state = fresh);
}

// tell writes under the step that holds control.
export function tell(control, message, refused = false) {
  const section = control.closest('section');
  const output = section.querySelector('output') ?? section.appendChild(document.createElement('output'));
  text(output, sentence(message));
  attr(output, 'data-refused', refused);
}

// post returns the rig's answer, or throws its reason for refusing.
export async function post(path, body, query) {
  const response = await fetch(address(path, query), { method: 'POST', body }).catch(() => {
    throw new Error('The rig did not answer.');
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

// act sends an action when those before it are done, and resolves to whether it worked.
export function act(control, path, body, query = {}) {
  const section = control.closest('section');
  asked++;
  waiting++;
  attr(document.body, 'aria-busy', 'true');
  tell(section, 'Working…');
  queue = queue.then(async () => {
    try {
      state = await (await post(path, body, query)).json();
      tell(section, state.done);
      return true;
    } catch (refusal) {
      tell(section, refusal.message, true);
      return false;
    } finally {
      if (--waiting === 0) {
        attr(document.body, 'aria-busy', false);
        if (state) render(state);
      }
    }
  });
  return queue;
}

// save sends a change. That names only what its control holds, so it undoes no edit of the file.
export const save = (control, change) => act(control, 'save', JSON.stringify(change));
