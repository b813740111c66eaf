// Small pieces that several pages use.
import { attrs, byId, drawn, el } from './dom.js';
import { sentence } from './words.js';

export const panel = (title, ...children) => el('section.panel', title && el('h2', title), ...children);

export const hint = (...children) => el('p.hint', ...children);

export const link = (name, href, words) => attrs(el(name, words), { href });

export const heading = (title, ...rest) => el('div.bar.heading', el('h1.fill', title), ...rest);

export const tabs = (items, current) =>
  items.map(([href, words]) => attrs(link('a', href, words), { 'aria-current': href === current && 'page' }));

export const pairs = (name, list) => el(name, list.map(([term, value]) => el('div', el('dt', term), el('dd', value))));

// listing is a table. On a phone each row becomes a card, where a cell carries its own title.
export const listing = (titles, rows) => el('table.listing',
  el('thead', el('tr', titles.map(title => el('th', title)))),
  el('tbody', rows.map(cells => el('tr', cells.map((cell, at) => attrs(el('td', cell), { 'data-title': titles[at] || undefined }))))));

// warnings lists the settings that match nothing.
export function warnings() {
  const node = attrs(el('div.stack.misfits'), { role: 'status' });
  return { node, show: drawn(node, list => list?.map(words => el('p.warning', sentence(words)))) };
}

let fade;

export function notify(message, refused = false) {
  const notice = attrs(byId('notice'), { hidden: false, 'data-refused': refused });
  notice.textContent = message;
  clearTimeout(fade);
  fade = setTimeout(() => { notice.hidden = true; }, refused ? 8000 : 2500);
}

// key makes a button that ignores presses while its action runs, and reports the action's failure.
export function key(name, words, action) {
  const node = attrs(el(`button.key.${name}`, words), { type: 'button' });
  let busy = false;
  node.addEventListener('click', async () => {
    if (busy) return;
    busy = true;
    try {
      await action();
    } catch (error) {
      notify(error.message, true);
    }
    busy = false;
  });
  return node;
}

export function confirmed(question, verb) {
  const dialog = byId('confirm');
  byId('question').textContent = question;
  byId('agree').textContent = verb;
  dialog.showModal();
  // The answer is taken from the press itself. The close event comes a frame later, perhaps during the next question.
  return new Promise(resolve => {
    dialog.onsubmit = event => {
      event.preventDefault();
      dialog.close();
      resolve(event.submitter.value === 'yes');
    };
    dialog.oncancel = () => resolve(false);
    dialog.onclose = () => dialog.open || resolve(false);
  });
}

// filePicker is a button that asks for files, and gives them to use.
export function filePicker(words, options, use) {
  const input = attrs(el('input'), { type: 'file', hidden: true, ...options });
  input.addEventListener('change', () => {
    const files = [...input.files];
    input.value = '';
    if (files.length) use(files);
  });
  return [key('primary.import', words, () => input.click()), input];
}

// download saves text as a file. Its type keeps a browser from showing it as one of these pages.
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  attrs(el('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function copyable(text) {
  const code = el('code', text);
  return el('div.copyable', code, key('copy', 'Copy', () => {
    getSelection().selectAllChildren(code);
    // navigator.clipboard is missing on a plain http address, which is what a centre's network often has.
    notify(document.execCommand('copy') ? 'Copied' : 'Selected: copy it by hand');
  }));
}

// pager turns through a list that the API gives newest first. show takes the id of the page's last item, if more may follow.
export function pager(size, reload) {
  const cursors = [];
  let last;
  const newer = key('newer', 'Newer', () => { cursors.pop(); return reload(); });
  const older = key('older', 'Older', () => { cursors.push(last); return reload(); });
  return {
    node: el('div.keys', newer, older),
    query: () => new URLSearchParams({ limit: size, before: cursors.at(-1) ?? '' }).toString(),
    atLatest: () => !cursors.length,
    rewind() { cursors.length = 0; },
    show(ids) {
      last = ids[size - 1];
      [newer.hidden, older.hidden] = [!cursors.length, !last];
    },
  };
}
