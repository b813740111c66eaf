// Which column of the entry list was taken for what, and the choice of another.
import { byId, el, fill as replace } from '../../web/dom.js';
import { fill, offer, sentence } from './fields.js';
import { act, address, post, save } from './link.js';

// refused is a file that was not taken, kept since another choice of columns may mend it.
let refused;
let choices = '';
let shownFor;

function choose(control, field, heading) {
  const others = choices.split(/[;,]\s*(?=\p{L}+\s*=)/u).filter(one => one && one.split('=')[0].trim().toLowerCase() !== field);
  const columns = [...others, `${field}=${heading || 'none'}`].join('; ');
  return refused ? uploadEntries(control, refused, columns) : save(control, { rig: { columns } });
}

async function show(reading) {
  const { name, headings, columns, doubts = [] } = await reading.then(answer => answer.json()).catch(() => ({}));
  const fields = (headings ? columns : []).map(column => {
    const select = el('select');
    select.dataset.column = column.for;
    offer(select, [['', 'None'], ...headings.map(heading => [heading])]);
    fill(select, column.heading);
    select.addEventListener('change', () => choose(byId('columns'), column.for, select.value));
    return el('label', sentence(`${column.for} column`), select);
  });
  const focused = document.activeElement?.dataset.column;
  replace(byId('columns'), name && el('p.hint', `Read from the sheet ${name}.`), el('div.row', fields), doubts.map(doubt => el('p.hint', el('b', `${sentence(doubt)}.`))));
  if (focused) byId('columns').querySelector(`[data-column=${focused}]`)?.focus();
}

export async function uploadEntries(control, file, columns = '') {
  const taken = await act(control, 'upload', file, { kind: 'entries', name: file.name, columns });
  [refused, choices] = [!taken && file, columns];
  await show(post('columns', file, { columns }));
}

// showColumns reads the list in use again when it or the choice has changed.
export function showColumns(state) {
  const key = JSON.stringify([state.files.entries, state.rig.columns]);
  if (key === shownFor) return;
  [shownFor, refused, choices] = [key, undefined, state.rig.columns];
  show(fetch(address('columns')));
}
