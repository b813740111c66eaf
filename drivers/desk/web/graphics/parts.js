// The pieces that graphics are built from.

import { attr, badge, el, text } from '../dom.js';
import { label, placeWord } from '../labels.js';
import { sanctionWord } from '../words.js';

// plate shows a car's place, number and name. field is 'driver' for the full name, or 'short'. worded writes the place as P3.
export function plate(field, worded) {
  const [place, number, name] = [el('b.place'), badge(), el('b.name')];
  const node = el('div.plate', place, number.node, name);
  const update = car => {
    attr(node, 'data-car', car.n);
    attr(node, 'data-place', car.place);
    text(place, car.place && worded ? placeWord(car.place) : car.place || '');
    number.update(car.n, car);
    text(name, car[field]);
  };
  return { node, update };
}

// sanction marks what the stewards have ruled against a car. beside is the figure next to it, which it does not repeat.
export function sanction() {
  const node = el('b.sanction');
  const update = (car, beside) => {
    const word = sanctionWord(car.sanction);
    text(node, word === beside ? '' : word);
  };
  return { node, update };
}

// figure shows a value under a small label, and is hidden while it has none.
export function figure() {
  const [name, value] = [el('small'), el('b')];
  const node = el('div.figure', name, value);
  const update = (heading, shown) => {
    text(name, heading);
    text(value, shown);
    attr(node, 'hidden', !shown);
  };
  return { node, update };
}

// forecast shows what is only likely, and says so. It is hidden while it has no words.
export function forecast() {
  const [mark, words] = [el('b.tag'), el('')];
  const node = el('div.detail.forecast', mark, words);
  const update = likely => {
    text(mark, label('forecast'));
    text(words, likely || '');
    attr(node, 'hidden', !likely);
  };
  return { node, update };
}

export const joined = (...words) => words.filter(Boolean).join('  ·  ');
