import { call, get, request } from './api.js';
import { conditions } from './conditions.js';
import { attrs, drawn, el, fill } from './dom.js';
import { confirmed, heading, hint, key, panel } from './parts.js';
import { stepStrip } from './strip.js';
import { count } from './words.js';

// A browser may take the server's early refusal of a larger upload for a lost connection.
const maxFileBytes = 4 << 20;

async function importFile(file) {
  try {
    if (file.size > maxFileBytes) throw new Error('It is larger than the limit of 4 MiB.');
    const { imported } = await call('POST', 'library', file);
    return el('p', `${file.name}: imported ${count(imported, 'sequence')}.`);
  } catch (error) {
    return el('p.warning', `${file.name} was not imported. ${error.message}`);
  }
}

async function exportFile() {
  const href = URL.createObjectURL(new Blob([await request('GET', 'library')], { type: 'application/json' }));
  attrs(el('a'), { href, download: 'library.json' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function libraryPage({ admin }) {
  const [list, results] = [el('section.panel.library.reading'), attrs(el('div.stack.results'), { role: 'status' })];
  const picker = attrs(el('input'), { type: 'file', accept: '.json,application/json', multiple: true, hidden: true });
  const exportKey = key('export', 'Export', exportFile);

  function entry(s) {
    const remove = key('delete', 'Delete', async () => {
      if (!await confirmed(`Delete “${s.name || s.id}” from the library?`, 'Delete')) return;
      await call('DELETE', `library/${encodeURIComponent(s.id)}`);
      await refresh();
    });
    return el(admin ? 'article.entry.deletable' : 'article.entry',
      el('div.stack', el('div.bar', el('h3', s.name || s.id), el('code.dim', s.id), s.priority && el('.amber', 'Interrupts')),
        hint(s.description), conditions(s.metadata?.applicability)),
      stepStrip(s.steps), admin && remove);
  }
  const show = drawn(list, sequences => (sequences.length ? sequences.map(entry) : el('p.empty', 'The library is empty. The built-in templates need none.')));

  async function refresh() {
    const sequences = await get('library');
    exportKey.disabled = !sequences.length;
    show(sequences);
  }

  picker.addEventListener('change', async () => {
    const files = [...picker.files];
    picker.value = '';
    fill(results);
    for (const file of files) results.append(await importFile(file));
    // A failure here is reported by the next regular refresh.
    await refresh().catch(() => {});
  });
  const about = hint('The centre’s own sequences, which join every plan. ',
    admin ? 'Import JSON files of one sequence or a list; each replaces any with the same id.' : 'Only an admin can change them.');
  return {
    node: el('div.stack', heading('Library', exportKey, admin && [key('primary.import', 'Import', () => picker.click()), picker]), panel('', about, results), list),
    refresh,
  };
}
