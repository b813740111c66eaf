// The set-up page. A field's data attribute names the setting that it holds.
import { byId, el, list, text } from '../../web/dom.js';
import { showColumns, uploadEntries } from './columns.js';
import { showDrivers } from './drivers.js';
import { showEvening } from './evening.js';
import { all, fill, offer, status, take } from './fields.js';
import { act, address, follow, save } from './link.js';
import { showLook } from './look.js';
import { showTrial } from './trial.js';
import { showVoice } from './voice.js';

// changeIn makes a change of some settings and secrets. An empty secret keeps the saved one.
function changeIn(fields) {
  const change = { rig: {}, secrets: {} };
  for (const field of fields.filter(f => !f.disabled)) {
    const { rig, secret } = field.dataset;
    const value = take(field);
    if (rig) change.rig[rig] = value;
    if (secret && value) change.secrets[secret] = value;
    if (secret) field.value = '';
  }
  // One kind of voice does not know the names of another.
  if ('speech' in change.rig) Object.assign(change.rig, { voice: '', 'analyst-voice': '', 'speech-model': '' });
  return change;
}

// onChange also serves the fields that are made later.
function onChange(selector, changeOf) {
  document.addEventListener('change', ({ target }) => target.matches(selector) && !target.form && save(target, changeOf(target)));
}

const masked = { type: 'password', autocomplete: 'new-password' };
for (const field of all('[data-secret]')) Object.assign(field, masked);
onChange('[data-rig], [data-secret]', field => changeIn([field]));
onChange('[data-role]', field => ({ scenes: { [field.dataset.role]: take(field) } }));
onChange('[data-style]', field => ({ [field.dataset.style]: take(field) }));
onChange('#pace', field => ({ pace: Number(take(field)) }));
onChange('#keep-races', field => ({ keepRaces: take(field) === 'true' }));

for (const form of all('#sim-form, #obs-form')) {
  form.addEventListener('submit', event => {
    event.preventDefault();
    save(form, changeIn([...form.querySelectorAll('input')]));
  });
}
byId('disconnect').addEventListener('click', ({ target }) => save(target, { rig: { obs: '', speech: '' } }));

for (const field of all('[data-upload]')) {
  field.addEventListener('change', async () => {
    const [file] = field.files;
    if (file && field.dataset.upload === 'entries') await uploadEntries(field, file);
    else if (file) await act(field, 'upload', file, { kind: field.dataset.upload, name: file.name });
    field.value = '';
  });
}
for (const button of all('[data-remove]')) button.addEventListener('click', () => save(button, { remove: button.dataset.remove }));
for (const button of all('[data-action]')) button.addEventListener('click', () => act(button, button.dataset.action));

byId('desk-link').href = byId('open-desk').href = address('../');
byId('wordings-link').href = address('wordings');
byId('monitor-link').href = address('../monitor');

const lampOf = (state, name) => state.health?.find(lamp => lamp.name === name);

function showSettings(state) {
  const { rig, config: { style = {} } } = state;
  for (const field of all('[data-rig]')) {
    fill(field, rig[field.dataset.rig]);
    field.disabled = Boolean(state.fixed[field.dataset.rig]);
  }
  for (const field of all('[data-secret]')) {
    const from = state.secrets[field.dataset.secret];
    field.disabled = Boolean(from) && from !== 'saved';
    field.placeholder = field.disabled ? `From ${from}` : from ? 'Saved' : '';
  }
  for (const button of all('[data-remove]')) button.hidden = !state.files[button.dataset.remove];
  for (const names of all('[data-files]')) text(names, state.files[names.dataset.files]?.join(', ') ?? '');
  for (const field of all('[data-style]')) fill(field, style[field.dataset.style] ?? { talk: 'normal', tone: 'neutral' }[field.dataset.style]);
  fill(byId('pace'), style.pace ?? 1);
  fill(byId('keep-races'), Boolean(rig.record));
  text(byId('entries'), state.entries ? `Drivers on the list: ${state.entries}.` : '');
  text(byId('folder'), state.folder);
  text(byId('file'), state.file || 'no file');
}

function input(properties, data) {
  const field = Object.assign(el('input'), properties);
  Object.assign(field.dataset, data);
  return field;
}

const showChoices = list(byId('simulators'), choice => choice.name, ({ name, title }) => (
  { node: el('label', input({ type: 'radio', name: 'sim', value: name }, { rig: 'sim' }), title), update() {} }
));

let formOf;

// showSimulator makes the fields that the chosen simulator brings, before showSettings fills them.
function showSimulator(state) {
  showChoices(state.simulators);
  const form = byId('sim-form');
  if (formOf !== state.rig.sim) {
    formOf = state.rig.sim;
    const { hint, fields } = state.simulators.find(choice => choice.name === formOf) ?? {};
    const labels = (fields ?? []).map(({ key, label, example, secret }) => (
      el('label', label, secret ? input(masked, { secret: key }) : input({ placeholder: example }, { rig: key }))
    ));
    form.replaceChildren(el('p.hint', hint ?? ''), ...labels, ...(fields ? [el('button', 'Connect')] : []));
    form.hidden = !hint && !fields;
  }
  const problem = state.silence || lampOf(state, state.rig.sim)?.problem;
  status(byId('sim-status'), !problem, problem || `${state.track || 'Connected'}, ${state.cars?.length ?? 0} cars`);
}

function showOBS(state) {
  const lamp = lampOf(state, 'obs');
  const problem = lamp?.problem || (!state.roles.main && 'Connected. Now choose the scene that shows the race.');
  status(byId('obs-status'), lamp && !problem, lamp ? problem || `Connected. "${state.program}" is on air.` : 'Not in use.');
  byId('disconnect').hidden = !state.rig.obs;
  // A save may reconnect OBS. The scenes stay as they are meanwhile, or the page would jump under the mouse.
  if (state.rig.obs && !lamp?.ok) return;
  byId('scenes').hidden = !state.rig.obs;
  for (const field of all('[data-role]')) {
    const { role } = field.dataset;
    const [chosen, guessed] = [state.config.scenes?.[role], state.roles[role]];
    const unchosen = chosen ? 'Guess from the names' : guessed ? `${guessed} (guessed)` : 'None';
    offer(field, [['', unchosen], ...(state.scenes ?? []).map(scene => [scene])]);
    fill(field, chosen);
  }
  text(byId('overlay-address'), state.overlay);
}

const showProblems = list(byId('problems'), lamp => lamp.name, () => {
  const node = el('li.status');
  return { node, update: lamp => status(node, false, lamp.problem) };
});

function showMode(state) {
  const live = state.mode === 'auto' && state.directing;
  byId('go-live').hidden = live;
  byId('open-desk').hidden = !live;
  showProblems((state.health ?? []).filter(lamp => lamp.problem));
  byId('waiting').hidden = !state.waiting;
  byId('saved-replay').hidden = !state.savedReplay;
  if (!live) status(byId('mode'), undefined, 'The director leaves the cameras and OBS alone until you go live.');
  else status(byId('mode'), !state.silence, state.silence ? 'The director will start when the simulator answers.' : 'The director is live.');
}

function showAlarm(id, lead, message) {
  byId(id).hidden = !message;
  text(byId(id), message && `${lead}: ${message}`);
}

follow(state => {
  byId('steps').disabled = Boolean(state.readOnly || state.trial?.running);
  showAlarm('read-only', 'Nothing can be changed here', state.readOnly);
  showAlarm('trouble', 'Nothing is being directed', lampOf(state, 'set-up')?.problem);
  for (const show of [showSimulator, showSettings, showColumns, showEvening, showOBS, showDrivers, showVoice, showLook, showTrial, showMode]) show(state);
});
