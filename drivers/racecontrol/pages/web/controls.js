// A control is one value of a form: { node, label, get, set, describe }, where describe words a value for reading.
import { attrs, el } from './dom.js';

const labelled = (label, ...children) => el('label.field', el('span', label), ...children);

let suggestionLists = 0;

export function line(label, { placeholder, required, suggest, type } = {}) {
  const id = suggest && `suggestions-${suggestionLists++}`;
  const input = attrs(el('input'), { type, placeholder, required, list: id, autocomplete: 'off' });
  const suggestions = suggest && attrs(el('datalist', suggest.map(value => attrs(el('option'), { value }))), { id });
  return {
    node: labelled(label, input, suggestions), label, input,
    get: () => input.value.trim() || undefined,
    set: value => { input.value = value ?? ''; },
    describe: value => value,
  };
}

// number shows a value that is stored as `per` times as much, such as milliseconds as seconds.
export function number(label, { unit, per = 1, min = 0, max, placeholder, required }) {
  const input = attrs(el('input'), { type: 'number', step: 'any', inputmode: 'decimal', min, max, placeholder, required });
  const tidy = value => Number(value.toPrecision(12));
  return {
    node: labelled(unit ? `${label} (${unit})` : label, input), label, input,
    get() {
      if (input.value === '') return undefined;
      return per > 1 ? Math.round(input.valueAsNumber * per) : tidy(input.valueAsNumber * per);
    },
    set: value => { input.value = value === undefined ? '' : tidy(value / per); },
    describe: value => `${tidy(value / per)} ${unit ?? ''}`.trim(),
  };
}

// choice takes pairs of value and wording.
export function choice(label, options, { required } = {}) {
  const input = attrs(el('select', options.map(([value, words]) => attrs(el('option', words), { value }))), { required });
  return {
    node: labelled(label, input), label, input,
    get: () => input.value || undefined,
    set(value) {
      // A value that was set through the API, such as a program's own story, must survive a save.
      if (value && ![...input.options].some(option => option.value === value)) input.append(attrs(el('option', value), { value }));
      input.value = value ?? options[0][0];
    },
    describe: value => new Map(options).get(value) ?? value,
  };
}

export function toggle(label) {
  const input = attrs(el('input'), { type: 'checkbox' });
  return {
    node: el('label.toggle', input, el('span', label)), label, input,
    get: () => input.checked || undefined,
    set: value => { input.checked = Boolean(value); },
    describe: () => 'yes',
  };
}

// ticks is a list of the values that are ticked, out of pairs of value and wording.
export function ticks(label, options) {
  const boxes = new Map(options.map(([value, words]) => [value, toggle(words)]));
  for (const [value, box] of boxes) box.input.value = value;
  return {
    node: el('div.ticks', [...boxes.values()].map(box => box.node)), label,
    get: () => [...boxes.keys()].filter(value => boxes.get(value).get()),
    set: (values = []) => boxes.forEach((box, value) => box.set(values.includes(value))),
    describe: values => values.map(value => boxes.get(value)?.label ?? value).join('\n'),
  };
}

export function lines(label, { placeholder }) {
  const input = attrs(el('textarea'), { placeholder, rows: 3 });
  return {
    node: labelled(label, input), label, input,
    get: () => input.value.split('\n').map(item => item.trim()).filter(Boolean),
    set: (value = []) => { input.value = value.join('\n'); },
    describe: value => value.join('\n'),
  };
}

// converted gives a control another kind of value.
export const converted = (control, { read, write }) => ({
  ...control,
  get: () => read(control.get()),
  set: value => control.set(write(value)),
  describe: value => control.describe(write(value)),
});
