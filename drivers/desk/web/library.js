import { attr, byId, el, list, text } from './dom.js';

// library is the dialog that fires the operator's sequences and the plan's templates.
export function library(fire) {
  const [dialog, search] = [byId('library'), byId('search')];
  let all = [];
  const matches = () => all.filter(item => item.name.toLowerCase().includes(search.value.trim().toLowerCase()));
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
    if (matches().length) choose(matches()[0]);
  };
  byId('shut').onclick = () => dialog.close();
  return {
    render(state) {
      all = state.library;
      show(matches());
    },
    open() {
      search.value = '';
      show(matches());
      dialog.showModal();
    },
  };
}
