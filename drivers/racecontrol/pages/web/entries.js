// A session's entry list, from a spreadsheet, and its points table.
import { call, get } from './api.js';
import { converted, line } from './controls.js';
import { attrs, drawn, el, fill } from './dom.js';
import { editor } from './editor.js';
import { confirmed, filePicker, hint, key, listing, panel } from './parts.js';
import { count } from './words.js';

// A browser may take the server's early refusal of a larger upload for a lost connection.
const maxFileBytes = 1 << 20;

function pointsForm(path, session) {
  const points = converted(line('Points for each place in class, the winner first', { placeholder: 'Such as 25, 18, 15, 12, 10' }), {
    read: typed => typed?.split(/[\s,;]+/).filter(Boolean).map(word => (Number.isFinite(Number(word)) ? Number(word) : word)) ?? [],
    write: table => table?.join(', '),
  });
  return editor({
    name: `${path} points`, path, document: session, controls: { points },
    layout: panel('Championship', hint('With an entry list and a points table, the broadcast shows the championship as it stands.'), points.node),
  });
}

export function entriesTab(_site, path, session) {
  const [list, outcome] = [el('section.panel.entries.reading'), attrs(el('div.stack.results'), { role: 'status' })];
  const points = pointsForm(path, session);
  const show = drawn(list, entries => (entries.length
    ? listing(['Name', 'Car', 'Spoken as', 'Team', 'Class', 'Points'], entries.map(e => [el('b', e.name), el('.badge', e.number), e.spoken, e.team, e.class, String(e.points ?? 0)]))
    : el('p.empty', 'No entry list. The simulator’s names are used.')));
  let version;

  function loaded(entries) {
    show(entries);
    remove.disabled = !entries.length;
  }
  const remove = key('remove-entries', 'Remove', async () => {
    if (!await confirmed('Remove the entry list from this session?', 'Remove')) return;
    await call('DELETE', `${path}/entries`);
    fill(outcome);
    loaded([]);
  });
  const picker = filePicker('Upload a CSV file', { accept: '.csv,.tsv,.txt,text/csv' }, async ([file]) => {
    try {
      if (file.size > maxFileBytes) throw new Error('It is larger than the limit of 1 MiB.');
      const entries = await call('PUT', `${path}/entries`, file);
      fill(outcome, el('p', `${file.name}: ${count(entries.length, 'driver')}.`));
      loaded(entries);
    } catch (error) {
      fill(outcome, el('p.warning', `${file.name} was not used. ${error.message}`));
    }
  });
  const about = el('p.hint.fill', 'Save the league’s spreadsheet as CSV, with a column Number and any of Name, Spoken, Team, Class and Points. It replaces the list below, and a rig’s own.');
  return {
    node: el('div.stack', panel('', el('div.bar', about, remove, picker), outcome), list, points.node),
    unsaved: points.unsaved,
    async receive(latest) {
      points.receive(latest);
      if (latest.version !== version) loaded(await get(`${path}/entries`));
      version = latest.version;
    },
  };
}
