import { call } from './call.js';
import { attr, el, list, text } from './dom.js';
import { sanctionWord } from './words.js';

// Each kind of ruling has a label, and the unit of its amount if it has one.
const kinds = {
  investigation: ['Under investigation'], 'no-action': ['No action'], seconds: ['Add seconds', 'Seconds'],
  places: ['Drop places', 'Places'], points: ['Dock points', 'Points'], disqualified: ['Disqualify'],
};

const made = (name, properties, ...children) => Object.assign(el(name, ...children), properties);
const field = (name, label, more) => made('input', { name, placeholder: label, ariaLabel: label, autocomplete: 'off', ...more });
const flagged = ({ result }) => Boolean(result) && result.stage !== 'unfinished';

function stateOf(session) {
  if (session.leftOut) return 'Left out';
  if (!flagged(session)) return session.current ? 'Under way' : 'Not finished';
  if (session.void) return 'A repeat, not counted';
  const [{ number, driver = '' }] = session.result.cars;
  return `#${number} ${driver}`;
}

// rulingForm calls rule with a ruling's arguments, and is emptied once that resolves to true.
function rulingForm(rule) {
  const [car, reason] = [field('car', 'Car', { required: true, maxLength: 8 }), field('reason', 'Reason, shown on air', { maxLength: 200 })];
  const amount = field('amount', 'Amount', { type: 'number', step: 'any', min: 0, required: true });
  const kind = made('select', { name: 'kind', ariaLabel: 'Decision' }, Object.entries(kinds).map(([value, [label]]) => new Option(label, value)));
  const submit = el('button.rule', 'Rule');
  const node = el('form.ruling-form', car, kind, amount, reason, submit);
  kind.onchange = () => {
    const [, unit] = kinds[kind.value];
    Object.assign(amount, { hidden: !unit, disabled: !unit, placeholder: unit ?? '' });
  };
  kind.onchange();
  node.onsubmit = async event => {
    event.preventDefault();
    // A second press must not make a second penalty.
    submit.disabled = true;
    if (await rule(Object.fromEntries(new FormData(node)))) node.reset();
    submit.disabled = false;
    kind.onchange();
  };
  return { node, car };
}

// sessionForm renames a session, or leaves it out of the championship.
function sessionForm(edit) {
  const [name, counts] = [field('name', 'Name of the session', { maxLength: 100 }), made('input', { type: 'checkbox', name: 'counts' })];
  const node = el('form.session-form', name, el('button', 'Rename'), el('label', counts, 'Counts for the championship'));
  let shown;
  node.onsubmit = event => {
    event.preventDefault();
    edit({ name: name.value }, 'Renamed');
  };
  counts.onchange = async () => {
    if (!await edit({ counts: counts.checked }, counts.checked ? 'It counts' : 'Left out')) counts.checked = !counts.checked;
  };
  const update = session => {
    const now = JSON.stringify([session.id, session.name, session.leftOut]);
    if (now !== shown) [shown, name.value, counts.checked] = [now, session.name, !session.leftOut];
  };
  return { node, update };
}

// evening shows the night's sessions, with the result and the rulings of the one that is chosen. Only an operator edits them.
export function evening(parent, operator) {
  let sessions = [];
  let pinned, chosen;
  const ask = control => (args, done = 'Ruled') => call(control, { ...args, session: chosen.id }, done);
  const [tabs, cars, rulings, heading] = [el('div.sessions.list'), el('div.result.list'), el('div.rulings.list'), el('h2')];
  const [ruling, editor] = [rulingForm(ask('ruling')), sessionForm(ask('session'))];
  const detail = el('div.chosen', heading, operator && editor.node, ruling.node, rulings, cars);
  parent.append(tabs, detail);
  // What is being typed stays with its session, though the next one begins.
  detail.oninput = () => { pinned = chosen.id; };

  const showTabs = list(tabs, session => session.id, ({ id }) => {
    const [name, state] = [el('b'), el('.what')];
    const node = made('button.item', { onclick: () => draw(id) }, name, state);
    const update = session => {
      text(name, session.name);
      text(state, stateOf(session));
      attr(node, 'aria-pressed', String(session === chosen));
      attr(node, 'data-void', session.void);
    };
    return { node, update };
  });
  const showCars = list(cars, car => car.number, ({ number }) => {
    const [place, driver, mark, summary] = [el('b.place'), el('.what'), el('b.sanction'), el('.age')];
    const node = made('button.item', { onclick: () => { [ruling.car.value, pinned] = [number, chosen.id]; } }, place, driver, mark, summary);
    const update = car => {
      // The order of a session that is under way is recorded only now and then.
      const settled = flagged(chosen) || !chosen.current;
      text(place, settled ? car.classPosition : '');
      text(driver, [`#${number} ${car.driver ?? ''}`, car.class].filter(Boolean).join(' · '));
      text(mark, sanctionWord(car.sanction));
      text(summary, settled ? car.summary : '');
    };
    return { node, update };
  });
  const showRulings = list(rulings, ({ id }) => `${chosen.id} ${id}`, ({ id, words, reason }) => {
    const undo = made('button.undo', { onclick: () => ask('undo')({ ruling: id }, 'Undone') }, 'Undo');
    const node = el('div.item', el('.what', el('b', words), reason && ` · ${reason}`), undo);
    const update = ({ undone }) => {
      attr(node, 'data-void', undone);
      undo.hidden = Boolean(undone);
    };
    return { node, update };
  });

  function draw(id = pinned) {
    pinned = id;
    chosen = sessions.find(session => session.id === id) ?? sessions.at(-1);
    showTabs(sessions);
    detail.hidden = !chosen;
    if (!chosen) return;
    text(heading, chosen.name);
    editor.update(chosen);
    showCars(chosen.result?.cars ?? []);
    showRulings(chosen.rulings ?? []);
  }
  return (_, changes) => {
    if (!changes.evening) return;
    // A page that nobody is typing in moves on with the broadcast.
    if (changes.evening.at(-1)?.id !== sessions.at(-1)?.id && !ruling.car.value && !detail.contains(document.activeElement)) pinned = undefined;
    sessions = changes.evening;
    draw();
  };
}
