import { setLabels } from './labels.js';

const token = new URLSearchParams(location.search).get('token');

// address adds the token of the link that opened this page.
export function address(path, query = {}) {
  const all = String(new URLSearchParams(token ? { ...query, token } : query));
  return all ? `${path}?${all}` : path;
}

const silenceMs = 5000;
const retryMs = 1000;

// follow keeps a state in step with the rig, and reconnects for ever. It calls
// render(state, changes) for each event, and linked(true or false, state) as the link comes and goes.
export function follow(audience, render, linked) {
  const state = {};
  let source;
  let timer;
  // A hidden page costs the rig nothing. One in OBS must be ready the moment that it is shown.
  const sleeps = audience !== 'overlay' && !window.obsstudio;
  const after = (ms, then) => {
    clearTimeout(timer);
    timer = setTimeout(then, ms);
  };
  const lose = () => {
    source.close();
    linked(false, state);
    after(retryMs, connect);
  };
  function connect() {
    source?.close();
    clearTimeout(timer);
    if (sleeps && document.hidden) return;
    source = new EventSource(address(`events/${audience}`));
    source.onerror = lose;
    source.onmessage = event => {
      after(silenceMs, lose);
      const changes = Object.fromEntries(Object.entries(JSON.parse(event.data)).filter(([, part]) => part !== null));
      if (changes.labels) setLabels(changes.labels);
      linked(true, Object.assign(state, changes));
      render(state, changes);
    };
    after(silenceMs, lose);
  }
  if (sleeps) document.addEventListener('visibilitychange', connect);
  connect();
}
