// Controls that are made of other controls.
import { attrs, el, fill } from './dom.js';
import { key } from './parts.js';
import { sentence } from './words.js';

// canonical leaves out what the server leaves out, and puts keys in order.
function canonical(value) {
  if (!value || typeof value !== 'object') return value || undefined;
  const entries = Object.entries(value).map(([name, item]) => [name, canonical(item)]).filter(([, item]) => item !== undefined);
  return entries.length ? entries.sort(([a], [b]) => (a < b ? -1 : 1)) : undefined;
}

export const same = (a, b) => JSON.stringify(canonical(a)) === JSON.stringify(canonical(b));

export const blank = value => canonical(value) === undefined;

export function nameInputs(controls) {
  for (const [name, control] of Object.entries(controls)) if (control.input) control.input.name = name;
}

// inFormWords rewrites a refusal of the API in the words and the units of a form's controls.
export function inFormWords(message, controls) {
  const labels = new Map();
  for (const [name, control] of Object.entries(controls)) {
    labels.set(name.toLowerCase(), control.label);
    for (const [part, { label }] of Object.entries(control.parts ?? {})) labels.set(`${name}.${part}`.toLowerCase(), `${control.label}: ${label}`);
  }
  // A plain word is a field's name only at the start of a clause, and quotes hold what the person typed.
  const fieldName = /"(?:[^"\\]|\\.)*"|(?<=^|; )[\w.]*\w(?=:| is | has | cannot )|\b[a-z]+[A-Z]\w*/g;
  return sentence(message.replace(/(?<=^|; )style[:.] ?/gi, '')
    .replace(/ is (-?\d+); it must be from (\d+) to (\d+) milliseconds/g, (_, ...ms) => ` is ${ms[0] / 1000} s; it must be from ${ms[1] / 1000} to ${ms[2] / 1000} s`)
    .replace(fieldName, word => {
      const label = labels.get(word.toLowerCase().replace(/\.\d+/, ''));
      return label ? `“${label}”` : word;
    }));
}

// record is an object, with a control for each field. It keeps the fields that it has no control for.
export function record(label, controls, node) {
  const entries = Object.entries(controls);
  const pairs = value => entries
    .filter(([name]) => value[name] === 0 || !blank(value[name]))
    .map(([name, control]) => [control.label, control.describe(value[name])]);
  let given;
  nameInputs(controls);
  return {
    node, label, pairs,
    get: () => ({ ...given, ...Object.fromEntries(entries.map(([name, control]) => [name, control.get()])) }),
    set(value = {}) {
      given = value;
      for (const [name, control] of entries) control.set(value[name]);
    },
    describe: value => pairs(value).map(pair => pair.join(': ')).join('\n'),
  };
}

// rows is a list of records, each with the controls that makeControls gives.
export function rows(name, label, addWords, makeControls) {
  const list = el('div.stack');
  let records = [];
  const changed = () => list.dispatchEvent(new Event('input', { bubbles: true }));
  const add = value => {
    const controls = makeControls();
    const remove = key('remove', '✕', () => {
      records = records.filter(other => other !== row);
      row.node.remove();
      changed();
    });
    attrs(remove, { 'aria-label': 'Remove this row', title: 'Remove this row' });
    const row = record(label, controls, el('div.row', el('div.cells', Object.values(controls).map(control => control.node)), remove));
    row.set(value);
    records.push(row);
    list.append(row.node);
    return row.node;
  };
  const parts = makeControls();
  const wording = record(label, parts);
  return {
    node: attrs(el('div.stack.rows', list, key('add', addWords, () => add().querySelector('input, select').focus())), { 'data-rows': name }),
    label, parts,
    get: () => records.map(row => row.get()).filter(value => !blank(value)),
    set(values = []) {
      records = [];
      fill(list);
      values.forEach(add);
    },
    describe: values => values.map(value => wording.describe(value).replaceAll('\n', ' · ')).join('\n'),
  };
}
