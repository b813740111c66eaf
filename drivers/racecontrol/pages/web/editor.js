// A form over some fields of a versioned document. It sends only the fields that were edited, takes
// in what others save to the rest, and stops to ask when two people have changed the same one.
import { call, get } from './api.js';
import { attrs, drawn, el } from './dom.js';
import { nameInputs, same } from './groups.js';
import { hint, key } from './parts.js';
import { keepDraft, readDraft } from './unsaved.js';

const attempts = 3;

class Edits {
  // read has each field as the server had it when editing began, shown as its control gave that back,
  // and theirs as someone else has saved it since.
  read = {};
  shown = {};
  theirs = {};
  version = 0;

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
    this.version = document.version;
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

// editor edits `document`, which is at `path`; given onCreated, it makes a new one there.
// `name` tells its unsaved edits from those of other editors.
export function editor({ name, path, document, controls, layout, readOnly, onCreated, check }) {
  const edits = new Edits(controls);
  const [state, trouble, conflict] = [el('output'), attrs(el('p.warning'), { role: 'alert' }), el('div.stack')];
  const saveKey = el('button.key.primary.submit', onCreated ? 'Create' : 'Save');
  const discardKey = key('discard', 'Discard changes', () => discard(Object.keys(controls)));
  const footer = readOnly ? hint('Only an admin can change this.') : el('div.bar.save', trouble, state, discardKey, saveKey);
  const form = el('form.stack', conflict, attrs(el('fieldset.stack', layout), { disabled: readOnly }), footer);
  const unsaved = () => Object.keys(edits.typed()).length > 0;
  let saving = false;

  const showConflict = drawn(conflict, theirs => Object.keys(theirs).length && attrs(el('section.panel.conflict',
    el('h2', 'Someone else saved while you were editing'),
    el('p', 'Nothing was overwritten, and your version is still in the form below. Work in what you want from theirs, then choose.'),
    Object.entries(theirs).map(([field, value]) => el('div.field', el('span', `${controls[field].label}, as they saved it`), el('pre', controls[field].describe(value) || '(empty)'))),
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
    keepDraft(name, dirty && { read: edits.read, typed: Object.entries(edits.typed()) });
    showConflict(edits.theirs);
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
      // JSON would leave out a field that was emptied.
      const body = Object.fromEntries(Object.entries(sent).map(([field, value]) => [field, value ?? '']));
      try {
        const saved = await call(onCreated ? 'POST' : 'PATCH', path, { ...body, version: edits.version });
        edits.settle(sent, saved);
        return onCreated?.(saved);
      } catch (error) {
        if (error.status !== 409 || attempt === attempts) throw error;
        edits.receive(await get(path));
      }
    }
  }

  form.addEventListener('input', show);
  form.addEventListener('submit', async event => {
    event.preventDefault();
    if (saving) return;
    [saving, trouble.textContent] = [true, ''];
    show();
    await save().catch(error => { trouble.textContent = `Not saved. ${error.message}`; });
    saving = false;
    show();
    if (edits.clashes()) conflict.scrollIntoView({ block: 'nearest' });
  });

  nameInputs(controls);
  const draft = readOnly ? null : readDraft(name);
  for (const field of Object.keys(controls)) edits.adopt(field, (draft?.read ?? document)[field]);
  for (const [field, value] of draft?.typed ?? []) controls[field].set(value ?? undefined);
  edits.receive(document);
  show();

  return {
    node: form, unsaved,
    // receive ignores a reading that a save has overtaken.
    receive(latest) {
      if (saving || latest.version <= edits.version) return;
      edits.receive(latest);
      show();
    },
  };
}
