// Fields show what is saved, except while someone is typing in them.
import { attr, text } from '../../web/dom.js';

export const all = selector => [...document.querySelectorAll(selector)];

const edited = new WeakSet();
document.addEventListener('input', event => edited.add(event.target));

// take returns what a field holds, as the rig's flags spell it, and lets the state have the field back.
export function take(field) {
  edited.delete(field);
  return field.type === 'checkbox' ? String(field.checked) : field.value;
}

// A field that is changed back as it was sends no change, so leaving it gives it back too.
document.addEventListener('focusout', event => {
  if (!event.target.form) edited.delete(event.target);
});

export function fill(field, value) {
  if (edited.has(field)) return;
  value = String(value || field.dataset.usual || '');
  if (field.type === 'checkbox') field.checked = value === 'true';
  else if (field.type === 'radio') field.checked = value === field.value;
  else if (field.value !== value) {
    // A file that was edited by hand may hold a value that the list lacks.
    if (field.options && ![...field.options].some(option => option.value === value)) field.add(new Option(value));
    field.value = value;
  }
}

const offered = new WeakMap();

// offer gives a select or a datalist its [value, label] pairs. An open list is not disturbed unless they change.
export function offer(field, pairs) {
  const key = JSON.stringify(pairs);
  if (offered.get(field) === key) return;
  offered.set(field, key);
  field.replaceChildren(...pairs.map(([value, label]) => new Option(label ?? value, value)));
}

// sentence begins one of the rig's messages with a capital. A name such as iRacing is left alone.
export const sentence = (message = '') => message.replace(/^[a-z](?=[a-z]*[ :])/, first => first.toUpperCase());

// status writes a line with a lamp, which is green for true, amber for false and grey for undefined.
export function status(node, good, message) {
  text(node, sentence(message));
  attr(node, 'data-good', good === undefined ? undefined : good ? 'yes' : 'no');
}
