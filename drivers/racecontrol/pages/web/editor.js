// A form over some fields of a versioned document. It sends only the fields that were edited, takes
// in what others save to the rest, and stops to ask when two people have changed the same one.
import { call, get, requestName } from './api.js';
import { differences } from './differences.js';
import { attrs, drawn, el } from './dom.js';
import { blank, inFormWords, nameInputs, same } from './groups.js';
import { hint, key } from './parts.js';
import { keepDraft, readDraft } from './unsaved.js';

const attempts = 3;

class Edits {
  // read has each field as the server had it when editing began, shown as its control gave that back,
  // and theirs as someone else has saved it since.
  read = {};
  shown = {};
  theirs = {};
  // latest is the last reading of all the fields, with their version.
  latest = {};

  constructor(controls) { this.controls = controls; }

  adopt(name, value) {
    this.controls[name].set(value);
    [this.read[name], this.shown[name]] = [value, this.controls[name].get()];
    delete this.theirs[name];
  }

  typed() {
    const values = Object.entries(this.controls).map(([name, control]) => [name, control.get()]);
    return Object.fromEntries(values.filter(([name, value]) => !same(value, this.shown[name])));
  }

  receive(document) {
    const typed = this.typed();
    this.latest = document;
    for (const name of Object.keys(this.controls)) {
      delete this.theirs[name];
      if (same(document[name], this.read[name])) continue;
      if (name in typed && !same(typed[name], document[name])) this.theirs[name] = document[name];
      else this.adopt(name, document[name]);
    }
  }

  // settle takes the answer to a save, and keeps whatever was typed while that was under way.
  settle(sent, document) {
    for (const [name, value] of Object.entries(sent)) {
      const now = this.controls[name].get();
      if (same(now, value) && !same(now, document[name])) this.adopt(name, document[name]);
      else [this.read[name], this.shown[name]] = [document[name], value];
    }
    this.receive(document);
  }

  clashes() { return Object.keys(this.theirs).length > 0; }
}

// versions shows two values of a control side by side.
function versions(control, ...values) {
  const [theirs, mine] = differences(...values.map(value => (blank(value) ? '' : control.describe(value))));
  return el('div.columns', el('div.field.theirs', el('span', `${control.label}, as they saved it`), theirs), el('div.field.mine', el('span', 'As you have it'), mine));
}

// editor edits `document`, which is at `path`; given onCreated, it makes a new one there.
// `name` tells its unsaved edits from those of other editors. Given `within`, the controls are
// for the parts of that one field, and two people can change different parts at once.
export function editor({ name, path, document, within, controls, layout, readOnly, onCreated, check }) {
  const edits = new Edits(controls);
  const draft = readOnly ? null : readDraft(name);
  const once = onCreated && (draft?.once ?? requestName());
  const fieldsOf = whole => (within ? { ...whole[within], version: whole.version } : whole);
  // JSON would leave out a field that was emptied.
  const bodyOf = typed => (within
    ? { [within]: { ...edits.latest, version: undefined, ...typed } }
    : Object.fromEntries(Object.entries(typed).map(([field, value]) => [field, value ?? ''])));
  const [state, trouble, conflict] = [el('output'), attrs(el('p.warning'), { role: 'alert' }), el('div.stack')];
  const saveKey = el('button.key.primary.submit', onCreated ? 'Create' : 'Save');
  const discardKey = key('discard', 'Discard changes', () => discard(Object.keys(controls)));
  const footer = readOnly ? hint('Only an admin can change this.') : el('div.bar.save', trouble, state, discardKey, saveKey);
  const form = el('form.stack', conflict, attrs(el('fieldset.stack', layout), { disabled: readOnly }), footer);
  const unsaved = () => Object.keys(edits.typed()).length > 0;
  let [saving, justSaved] = [false, false];

  const showConflict = drawn(conflict, (theirs, mine) => Object.keys(theirs).length && attrs(el('section.panel.conflict',
    el('h2', 'Someone else saved while you were editing'),
    el('p', 'Nothing was overwritten, and the differences are marked. Work what you want of theirs into the form below, then choose.'),
    Object.keys(theirs).map(field => versions(controls[field], theirs[field], mine[field])),
    el('div.keys',
      key('take-theirs', 'Discard mine, keep theirs', () => discard(Object.keys(theirs))),
      key('caution.keep-mine', 'Save mine in place of theirs', () => {
        for (const [field, value] of Object.entries(theirs)) edits.read[field] = edits.shown[field] = value;
        edits.theirs = {};
        show();
        form.requestSubmit();
      })),
  ), { role: 'alert' }));

  function show() {
    const dirty = unsaved();
    keepDraft(name, dirty && { read: edits.read, typed: Object.entries(edits.typed()), once });
    // The names count too, since JSON leaves out a field that they emptied.
    showConflict(edits.theirs, edits.clashes() && edits.typed(), Object.keys(edits.theirs));
    if (edits.clashes()) state.textContent = 'Not saved: someone else changed this too. Choose a version above.';
    else state.textContent = saving ? 'Saving…' : dirty ? 'Unsaved changes' : onCreated ? '' : 'All saved';
    state.className = `fill state ${dirty ? 'amber' : 'dim'}`;
    saveKey.disabled = saving || !dirty;
    discardKey.hidden = !dirty;
  }

  function discard(fields) {
    for (const field of fields) edits.adopt(field, field in edits.theirs ? edits.theirs[field] : edits.read[field]);
    trouble.textContent = '';
    show();
  }

  async function save() {
    check?.();
    for (let attempt = 1; unsaved() && !edits.clashes(); attempt++) {
      const sent = edits.typed();
      try {
        const saved = await call(onCreated ? 'POST' : 'PATCH', path, { ...bodyOf(sent), version: edits.latest.version }, { once });
        edits.settle(sent, fieldsOf(saved));
        return onCreated?.(saved);
      } catch (error) {
        if (error.status !== 409 || attempt === attempts) throw error;
        edits.receive(fieldsOf(await get(path)));
      }
    }
  }

  form.addEventListener('input', show);
  form.addEventListener('submit', async event => {
    event.preventDefault();
    if (saving) return;
    [saving, trouble.textContent] = [true, ''];
    show();
    await save().catch(error => { trouble.textContent = `Not saved. ${inFormWords(error.message, controls)}`; });
    [saving, justSaved] = [false, true];
    show();
    if (edits.clashes()) conflict.scrollIntoView({ block: 'nearest' });
  });

  nameInputs(controls);
  for (const field of Object.keys(controls)) edits.adopt(field, (draft?.read ?? fieldsOf(document))[field]);
  for (const [field, value] of draft?.typed ?? []) controls[field].set(value ?? undefined);
  edits.receive(fieldsOf(document));
  show();

  return {
    node: form, unsaved,
    // receive ignores a reading that a save has overtaken, which only the next can be. A later one that is older comes from a restored database.
    receive(latest) {
      const overtaken = saving || justSaved && latest.version < edits.latest.version;
      justSaved = false;
      if (overtaken) return;
      edits.receive(fieldsOf(latest));
      show();
    },
  };
}
