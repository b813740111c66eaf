import { attr, byId, el, list, text } from './dom.js';

// library is the dialog that fires the operator's sequences and the plan's templates.
export function library(fire) {
  const [dialog, search] = [byId('library'), byId('search')];
  let all = [];
  const squash = words => words.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const matches = () => all.filter(item => [item.name, item.id].some(words => squash(words).includes(squash(search.value))));
  const choose = item => {
    dialog.close();
    fire(item);
  };
  const show = list(byId('playables'), item => item.id, () => {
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
  byId('browse').onclick = () => {
    search.value = '';
    show(matches());
    dialog.showModal();
  };
  return (_, changes) => {
    if (!changes.library) return;
    all = changes.library;
    show(matches());
  };
}
