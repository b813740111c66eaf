// A session's entry list, from a spreadsheet, and its points table.
import { call, get, request } from './api.js';
import { choice, converted, line, number } from './controls.js';
import { attrs, drawn, el, fill } from './dom.js';
import { editor } from './editor.js';
import { record, rows } from './groups.js';
import { confirmed, download, filePicker, hint, key, listing, panel } from './parts.js';
import { count, sentence } from './words.js';

// A browser may take the server's early refusal of a larger upload for a lost connection.
const maxFileBytes = 4 << 20;

// The server reads the text of a table, and answers with the numbers.
const pointsTable = (label, empty) => converted(line(label, { placeholder: 'Such as 25, 18, 15, 12, 10' }), {
  read: typed => typed ?? empty,
  write: table => (Array.isArray(table) ? table.join(', ') : table),
});

function pointsForm(path, session) {
  const points = pointsTable('Points for each place in class, the winner first', []);
  const races = converted(rows('races', 'Races with a table of their own', 'Add a table for some races', () => ({
    race: line('Races whose name begins', { placeholder: 'Heat', required: true }), table: pointsTable('Their points'),
  })), {
    read: list => Object.fromEntries(list.map(({ race, table }) => [race, table ?? []])),
    write: tables => Object.entries(tables ?? {}).map(([race, table]) => ({ race, table })),
  });
  const bonuses = {
    poleBonus: number('Bonus for pole', {}), fastestLapBonus: number('Bonus for the fastest lap', {}),
    minDistancePercent: number('Distance needed to score', { unit: '%', max: 100 }),
  };
  const scoring = record('Scoring', { races, ...bonuses }, el('div.stack', el('div.fields', Object.values(bonuses).map(control => control.node)), races.node));
  return editor({
    name: `${path} points`, path, document: session, controls: { points, scoring },
    layout: panel('Championship', hint('With an entry list and a points table, the broadcast shows the championship as it stands.'), points.node, scoring.node),
  });
}

// columnChoices shows which column was taken for what, and calls choose(field, heading) with another.
function columnChoices({ headings, columns, doubts = [] }, choose) {
  if (!headings) return [];
  const fields = columns.map(column => {
    const control = choice(`${column.for[0].toUpperCase()}${column.for.slice(1)} column`, [['', 'None'], ...headings.map(heading => [heading, heading])]);
    control.set(column.heading);
    control.input.name = `column-${column.for}`;
    control.input.addEventListener('change', () => choose(column.for, control.get() ?? 'none'));
    return control.node;
  });
  return [doubts.map(doubt => el('p.warning', sentence(doubt))), el('div.fields', fields)];
}

export function entriesTab(_site, path, session) {
  const [list, outcome] = [el('section.panel.entries.reading'), attrs(el('div.stack.results'), { role: 'status' })];
  const points = pointsForm(path, session);
  const show = drawn(list, entries => (entries.length
    ? listing(['Name', 'Car', 'Account', 'Spoken as', 'Team', 'Class', 'Points'], entries.map(e => [el('b', e.name), e.number && el('.badge', e.number), e.account, e.spoken, e.team, e.class, String(e.points ?? 0)]))
    : el('p.empty', 'No entry list. The simulator’s names are used.')));
  let [version, listed] = [undefined, session.entries];

  function loaded(entries) {
    show(entries);
    listed = entries.length;
    for (const button of [remove, ...downloads]) button.disabled = !listed;
  }
  // Reading the answer as text drops the mark that tells Excel its encoding.
  const downloadKey = (name, words, after) => key(name, words, async () => download(`${name}.csv`, `\ufeff${await request('GET', `${path}/entries.csv?after=${after}`)}`));
  const downloads = [downloadKey('entry-list', 'Download', false), downloadKey('standings', 'Download with this round’s points', true)];
  const remove = key('remove-entries', 'Remove', async () => {
    if (!await confirmed('Remove the entry list from this session?', 'Remove')) return;
    await call('DELETE', `${path}/entries`);
    fill(outcome);
    loaded([]);
  });
  async function upload(file, chosen, points = 'ask') {
    const query = new URLSearchParams({ points, columns: Object.entries(chosen).map(pair => pair.join('=')).join('; ') });
    let choices;
    try {
      if (file.size > maxFileBytes) throw new Error('It is larger than the limit of 4 MiB.');
      const sheet = await call('POST', `${path}/entries/columns?${query}`, file);
      choices = columnChoices(sheet, async (field, heading) => {
        await upload(file, { ...chosen, [field]: heading });
        outcome.querySelector(`[name=column-${field}]`)?.focus();
      });
      const entries = await call('PUT', `${path}/entries?${query}`, file);
      fill(outcome, el('p', `${file.name}${sheet.name ? `, sheet ${sheet.name}` : ''}: ${count(entries.length, 'driver')}.`), choices);
      loaded(entries);
    } catch (error) {
      const whose = error.status === 409 && el('div.keys',
        key('keep-carried', 'Use the list, with the earlier rounds’ points', () => upload(file, chosen, 'carried')),
        key('caution.use-file', 'Use its points, and stop following those rounds', () => upload(file, chosen, 'file')));
      fill(outcome, el('p.warning', `${file.name} was not used. ${error.message}`), whose, choices);
    }
  }
  const picker = filePicker('Upload a file', { accept: '.xlsx,.csv,.tsv,.txt,text/csv' }, async ([file]) => {
    if (!listed || await confirmed(`Replace the list of ${count(listed, 'driver')} with ${file.name}?`, 'Replace')) upload(file, {});
  });
  const about = el('p.hint.fill', 'Upload the league’s spreadsheet, as .xlsx or CSV, or iRacing’s export of a result. Its columns are Number, Name, Account, Spoken, Team, Class and Points, or some of them. It replaces the list below, and a rig’s own.');
  return {
    node: el('div.stack', panel('', el('div.bar', about, downloads, remove, picker), outcome), list, points.node),
    unsaved: points.unsaved,
    async receive(latest) {
      points.receive(latest);
      if (latest.version !== version) loaded(await get(`${path}/entries`));
      version = latest.version;
    },
  };
}
