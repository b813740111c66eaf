import { attr, el, list, text } from './dom.js';

// picker is a dialog that lists the part of the state that has its id. Enter picks the best match of what is typed.
export function picker(dialog, opener, pick) {
  const search = dialog.querySelector('input');
  let all = [];
  const squash = words => words.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const begins = item => squash(item.name).startsWith(squash(search.value));
  const matches = () => all.filter(item => [item.name, item.id].some(words => squash(words).includes(squash(search.value))))
    .sort((a, b) => begins(b) - begins(a));
  const choose = item => {
    dialog.close();
    pick(item);
  };
  const show = list(dialog.querySelector('.list'), item => item.id, () => {
    const [name, when, id] = [el('b'), el('.what'), el('code')];
    const node = el('button.item.playable', name, when, id);
    const update = item => {
      node.onclick = () => choose(item);
      text(name, item.name);
      text(when, item.when);
      text(id, item.id);
      attr(node, 'data-own', item.own);
    };
    return { node, update };
  });
  search.oninput = () => show(matches());
  search.form.onsubmit = event => {
    event.preventDefault();
    if (squash(search.value) && matches().length) choose(matches()[0]);
  };
  opener.onclick = () => {
    search.value = '';
    show(matches());
    dialog.showModal();
  };
  return (_, changes) => {
    if (!changes[dialog.id]) return;
    all = changes[dialog.id];
    show(matches());
  };
}
