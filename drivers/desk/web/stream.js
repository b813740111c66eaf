const token = new URLSearchParams(location.search).get('token');

// address adds the token of the link that opened this page.
export const address = path => (token ? `${path}?token=${encodeURIComponent(token)}` : path);

const silenceMs = 5000;
const retryMs = 1000;

// follow keeps a state in step with the rig, and reconnects for ever. It calls
// render(state, changes) for each event, and linked(true or false) as the link comes and goes.
export function follow(audience, render, linked) {
  const state = {};
  let source;
  let timer;
  const after = (ms, then) => {
    clearTimeout(timer);
    timer = setTimeout(then, ms);
  };
  const lose = () => {
    source.close();
    linked(false);
    after(retryMs, connect);
  };
  function connect() {
    source?.close();
    clearTimeout(timer);
    // A hidden page costs the rig nothing. The overlay must be ready the moment that OBS shows it.
    if (document.hidden && audience !== 'overlay') return;
    source = new EventSource(address(`events/${audience}`));
    source.onerror = lose;
    source.onmessage = event => {
      after(silenceMs, lose);
      const changes = Object.fromEntries(Object.entries(JSON.parse(event.data)).filter(([, part]) => part !== null));
      linked(true);
      render(Object.assign(state, changes), changes);
    };
    after(silenceMs, lose);
  }
  if (audience !== 'overlay') document.addEventListener('visibilitychange', connect);
  connect();
}
