// The Markdown editor, with its preview.
import { call } from './api.js';
import { attrs, el, fill } from './dom.js';
import { hint, link } from './parts.js';

const [maxCharacters, previewAfterMs, retryAfterMs] = [20000, 250, 2000];

function build({ tag, text, href, start, children = [] }) {
  if (!tag) return text;
  return attrs(el(tag, text, children.map(build)), { href, start, target: href && '_blank', rel: href && 'noreferrer' });
}

export function prose(label, placeholder) {
  const input = attrs(el('textarea'), { placeholder, 'aria-label': label });
  const [size, preview] = [el('span'), el('div.preview')];
  let timer;

  async function showPreview() {
    const text = input.value;
    const shown = await call('POST', 'markdown-previews', { text }).then(build, error => {
      if (error.status === 0 && input.isConnected && text === input.value) timer = setTimeout(showPreview, retryAfterMs);
      return hint(`No preview. ${error.message}`);
    });
    if (text === input.value) fill(preview, shown);
  }

  function changed(delayMs) {
    const length = [...input.value].length;
    size.textContent = `${length.toLocaleString('en')} of ${maxCharacters.toLocaleString('en')} characters`;
    size.className = length > maxCharacters ? 'amber' : 'dim';
    clearTimeout(timer);
    if (length) timer = setTimeout(showPreview, delayMs);
    else fill(preview);
  }

  input.addEventListener('input', () => changed(previewAfterMs));
  return {
    node: el('div.prose', el('div.field', el('span', 'Markdown · ', size), input), el('div.field', el('span', 'Preview'), preview)),
    label, input,
    get: () => input.value,
    set(value = '') {
      input.value = value;
      changed(0);
    },
    describe: value => value,
  };
}

// readership says which models read what is written, or that none does.
export function readership({ planner, executor }, what, styleAddress) {
  if (planner || executor) {
    const readers = [planner && 'plans the broadcast', executor && 'picks each sequence'].filter(Boolean);
    return hint(`The model that ${readers.join(' and ')} reads ${what}.`);
  }
  return el('p.warning.unread', `No model will read ${what}: this server runs without one. To change the broadcast, `,
    styleAddress ? link('a', styleAddress, 'set the Style') : 'set the Style once the session is made', '.');
}
