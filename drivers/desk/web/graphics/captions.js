import { attr, el, text } from '../dom.js';
import { label } from '../labels.js';
import { sessionWord } from '../words.js';
import { fileOf } from './look.js';
import { joined } from './parts.js';

function twoLines(node, first, second) {
  node.append(first, second);
  return words => {
    text(first, words.text);
    text(second, words.detail);
  };
}

export function caption(node) {
  node.classList.add('lower');
  return twoLines(node, el('div.words'), el('div.detail'));
}

// ruling tells of a decision of the stewards.
export function ruling(node) {
  const title = node.appendChild(el('div.title'));
  const say = twoLines(node, el('div.words'), el('div.detail'));
  return current => {
    text(title, joined(label('stewards'), current.session && sessionWord(current.type, current.session), current.undone && label('withdrawn')));
    attr(node, 'data-undone', current.undone);
    say(current);
  };
}

export const replay = node => twoLines(node, el('b.title'), el('.words'));

// wipe fills the screen while the simulator jumps in time.
export function wipe(node) {
  const [logo, title] = [Object.assign(el('img'), { alt: '' }), el('b')];
  node.append(logo, title);
  return (_, look) => {
    attr(logo, 'src', fileOf(look, 'logo'));
    attr(logo, 'hidden', !look.logo);
    text(title, look.title);
  };
}
