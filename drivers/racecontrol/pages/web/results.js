// Every result of a night, the stewards' rulings, and the championship.
import { call, get } from './api.js';
import { choice, line, number } from './controls.js';
import { attrs, drawn, el, list } from './dom.js';
import { nameInputs } from './groups.js';
import { confirmed, heading, hint, key, link, listing, notify, panel } from './parts.js';
import { count, day } from './words.js';

const stages = new Map([['unfinished', 'Running order, before the flag'], ['provisional', 'Provisional result'], ['final', 'Result']]);

export const stageName = result => stages.get(result.stage);

// resultListing has a column for each of extras, a pair of a title and what it says of a car.
export function resultListing({ cars }, ...extras) {
  if (new Set(cars.map(car => car.class)).size > 1) extras.unshift(['Class', car => `${car.class ?? ''} P${car.classPosition}`]);
  return listing(['Place', 'Driver', 'Time', ...extras.map(([title]) => title)], cars.map(car => [
    el('.whole', el('b.place', String(car.position)), el('.badge', car.number)), [el('b', car.driver), car.team && el('.dim', ` ${car.team}`)],
    el('.whole', car.summary), ...extras.map(([, words]) => words(car)),
  ]));
}

// Each kind of ruling has a name and, if it takes an amount, a unit.
const kinds = new Map([
  ['investigation', ['Under investigation']], ['no-action', ['No action']], ['seconds', ['Seconds added', 'second']],
  ['places', ['Places dropped', 'place']], ['points', ['Points docked', 'point']], ['disqualified', ['Disqualified']],
]);

function worded({ kind, amount }) {
  const [name, unit] = kinds.get(kind) ?? [kind];
  return unit ? `${count(amount, unit)} ${name.split(' ')[1]}` : name;
}

const sanctions = ({ sanction = {} }) => Object.entries(sanction)
  .map(([kind, amount]) => worded({ kind: kind === 'investigated' ? 'investigation' : kind, amount })).join(', ');

// submitted calls action for each submission of a form but those that come while it runs, and reports its failure.
function submitted(form, action) {
  let busy = false;
  form.addEventListener('submit', async event => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    await action().catch(error => notify(error.message, true));
    busy = false;
  });
  return form;
}

function rulingForm(amend) {
  const controls = {
    car: choice('Car', [], { required: true }), kind: choice('Ruling', [...kinds].map(([kind, [name]]) => [kind, name])),
    amount: number('How many', { required: true }), reason: line('Reason'),
  };
  const { car, kind, amount, reason } = controls;
  nameInputs(controls);
  // A ruling keeps its id until it is edited, so one whose answer was lost can be sent again.
  let id, latestID;
  const form = el('form.stack.ruling', el('div.fields', Object.values(controls).map(control => control.node)), el('div.keys', el('button.key.primary.rule', 'Make the ruling')));
  function edited() {
    id = undefined;
    amount.input.disabled = !kinds.get(kind.get())[1];
  }
  form.addEventListener('input', edited);
  edited();
  const showCars = drawn(car.input, cars => [['', 'Choose…'], ...cars].map(([value, words]) => attrs(el('option', words), { value })));
  return {
    node: submitted(form, async () => {
      id ??= Math.max(Date.now(), latestID + 1);
      await amend({ ruling: { id, car: car.get(), kind: kind.get(), amount: amount.input.disabled ? undefined : amount.get(), reason: reason.get() } });
      form.reset();
      edited();
    }),
    receive({ result, rulings = [] }) {
      const chosen = car.input.value;
      showCars((result?.cars ?? []).map(c => [c.number, `${c.number} ${c.driver ?? ''}`]).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true })));
      [car.input.value, latestID, form.hidden] = [chosen, rulings.at(-1)?.id ?? 0, !result];
    },
  };
}

function sessionPanel(amend, mayEdit) {
  let session;
  const [title, body, made, ruling] = [el('h2.fill'), el('div.stack'), el('div.stack.rulings'), rulingForm(amend)];
  const leaveOut = key('leave-out', '', () => amend({ leftOut: !session.leftOut }));
  const name = line('Another name', { placeholder: 'Such as Heat 1' });
  nameInputs({ name });
  const rename = submitted(el('form.row', el('div.cells', name.node, el('button.key.rename', 'Rename'), leaveOut)), async () => {
    await amend({ name: name.get() ?? '' });
    rename.reset();
  });
  const showBody = drawn(body, result => (result ? resultListing(result, ['Stewards', sanctions]) : el('p.empty', 'The cars have not started.')));
  const showMade = drawn(made, rulings => rulings.map(r => el('div.bar',
    el(r.undone ? 's.fill.dim' : '.fill', el('b', `#${r.car} ${worded(r)}`), r.reason && `: ${r.reason}`),
    r.undone ? el('.dim', 'Undone') : key('undo', 'Undo', () => amend({ undo: r.id })))));
  return {
    node: el('section.panel.result.session', title, body, made, ruling.node, mayEdit && rename),
    update(latest) {
      session = latest;
      const state = session.leftOut ? 'Left out' : session.void ? 'Scores nothing: given up, or seen twice' : session.result && stageName(session.result);
      title.textContent = [session.name, state].filter(Boolean).join(' · ');
      leaveOut.textContent = session.leftOut ? 'Count it again' : 'Leave it out';
      showBody(session.result);
      showMade(session.rulings ?? []);
      ruling.receive(session);
    },
  };
}

// standings has a column for each session in which anyone scored.
function standings(name, title, table, sessions) {
  const scoring = [...sessions.keys()].filter(at => table.some(row => row.scores?.[at]));
  return [...new Set(table.map(row => row.class))].map((group, _, groups) => el(`section.panel.result.${name}`,
    el('h2', [title, groups.length > 1 && group].filter(Boolean).join(' · ')),
    listing(['Place', name === 'teams' ? 'Team' : 'Driver', 'Before', ...scoring.map(at => sessions[at]), 'Points'], table.filter(row => row.class === group).map(row => [
      el('.whole', el('b.place', String(row.place || '–')), row.number && el('.badge', row.number)), el('b', row.name),
      String(row.pointsBefore), ...scoring.map(at => String(row.scores[at])), el('b', String(row.points)),
    ]))));
}

export function resultsTab({ directs }, path) {
  const [season, tables, sessions] = [el('div.stack'), el('div.stack.reading'), el('div.stack')];
  const newSeason = key('new-season', 'Begin a new season', async () => {
    if (!await confirmed('Stop carrying points to this session? It will start from those in its own entry list’s file.', 'Stop carrying')) return;
    await call('DELETE', `${path}/carried`);
    await load();
  });
  const showSeason = drawn(season, (carried, follows) => carried && panel('', el('div.bar.carried',
    el('p.fill', 'The points are carried on from ', follows ? link('a', `#/sessions/${follows.raceSessionId}/results`, follows.name) : 'a round that was deleted', '.'),
    directs && newSeason)));
  const showTables = drawn(tables, (drivers, teams, names) => [
    ...standings('drivers', 'Drivers', drivers, names), ...standings('teams', 'Teams', teams, names),
    !drivers.length && panel('', hint('There is no championship without an entry list and a points table.')),
    !names.length && panel('', el('p.empty', 'No results yet.')),
  ]);
  const showSessions = list(sessions, session => session.id, ({ id }) => sessionPanel(change => load('POST', { session: id, ...change }), directs));
  let [latest, amended] = [undefined, 0];

  // load ignores a reading that an amendment has overtaken.
  async function load(method = 'GET', body) {
    const before = amended;
    const results = await call(method, `${path}/results`, body);
    if (body) amended++;
    else if (before !== amended) return latest;
    showSeason(results.carried, results.follows);
    showTables(results.drivers, results.teams, results.sessions.map(session => session.name));
    showSessions(results.sessions.toReversed());
    return latest = results;
  }
  return { node: el('div.stack', season, tables, sessions), receive: () => load() };
}

// stewardsPage is all that a steward's token opens: the list of sessions, or the results of one.
export function stewardsPage(site, id) {
  if (id) {
    const [title, tab] = [el('h1.fill'), resultsTab(site, `sessions/${encodeURIComponent(id)}`)];
    return { node: el('div.stack', el('div.bar.heading', title), tab.node), async refresh() { title.textContent = (await tab.receive()).name; } };
  }
  const rounds = el('section.panel.reading');
  const show = drawn(rounds, all => listing(['Session', 'Race date'], all.map(r => [link('a', `#/sessions/${r.raceSessionId}/results`, r.name), r.raceDate && day(r.raceDate)])));
  return { node: el('div.stack', heading('Results'), rounds), refresh: async () => show(await get('results')) };
}
