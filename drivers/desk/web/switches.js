import { call } from './call.js';
import { attr, byId, el, text } from './dom.js';

// switches is the dialog that puts up a caption, or a graphic that is not up by itself.
export function switches() {
  const [dialog, buttons] = [byId('graphics'), document.querySelectorAll('[data-graphic]')];
  const ask = args => {
    dialog.close();
    call('graphic', args);
  };
  byId('dress').onclick = () => dialog.showModal();
  byId('captioner').onsubmit = event => {
    event.preventDefault();
    ask({ id: 'caption', text: byId('caption-text').value, detail: byId('caption-detail').value });
  };
  for (const button of buttons) {
    button.onclick = () => ask({ id: button.dataset.graphic });
    button.append(el('small'));
  }

  return ({ asked, unavailable }) => {
    const isUp = id => asked.includes(id) && !unavailable[id];
    for (const button of buttons) {
      const id = button.dataset.graphic;
      attr(button, 'aria-pressed', String(isUp(id)));
      text(button.lastChild, unavailable[id] && unavailable[id][0].toUpperCase() + unavailable[id].slice(1));
      attr(button, 'disabled', id === 'caption' && !asked.includes(id));
    }
    attr(byId('dress'), 'aria-pressed', String([...buttons].some(button => isUp(button.dataset.graphic))));
  };
}
