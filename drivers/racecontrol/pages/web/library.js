import { call, get, request } from './api.js';
import { conditions } from './conditions.js';
import { attrs, drawn, el, fill } from './dom.js';
import { confirmed, download, filePicker, heading, hint, key, panel } from './parts.js';
import { stepStrip } from './strip.js';
import { count, sentence } from './words.js';

// A browser may take the server's early refusal of a larger upload for a lost connection.
const maxFileBytes = 4 << 20;

// importFile asks before it replaces anything, and returns what to say of the outcome.
async function importFile(file) {
  try {
    if (file.size > maxFileBytes) throw new Error('It is larger than the limit of 4 MiB.');
    const { replaced: doomed } = await call('POST', 'library?dryRun=true', file);
    if (doomed && !await confirmed(`${file.name} would replace ${named(doomed)}.`, 'Replace')) return [el('p', `${file.name} was left out.`)];
    const { imported, replaced, warnings = [] } = await call('POST', 'library', file);
    return [
      el('p', `${file.name}: imported ${count(imported, 'sequence')}.`, replaced && ` It replaced ${named(replaced)}.`),
      ...warnings.map(words => el('p.warning', sentence(words))),
    ];
  } catch (error) {
    return [el('p.warning', `${file.name} was not imported. ${error.message.replace(/^The body/, 'It')}`)];
  }
}

const mostNamed = 8;

const named = ids => ids.slice(0, mostNamed).map(id => `“${id}”`).join(', ') + (ids.length > mostNamed ? ` and ${ids.length - mostNamed} more` : '');

export function libraryPage({ admin }) {
  const [list, results] = [el('section.panel.library.reading'), attrs(el('div.stack.results'), { role: 'status' })];
  const exportKey = key('export', 'Export', async () => download('library.json', await request('GET', 'library')));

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

  const picker = filePicker('Import', { accept: '.json,application/json', multiple: true }, async files => {
    fill(results);
    for (const file of files) results.append(...await importFile(file));
    // A failure here is reported by the next regular refresh.
    await refresh().catch(() => {});
  });
  const about = hint('The centre’s own sequences, which join every plan. ',
    admin ? 'Import JSON files of one sequence or a list. You are asked before one replaces another with the same id.' : 'Only an admin can change them.');
  return {
    node: el('div.stack', heading('Library', exportKey, admin && picker), panel('', about, results), list),
    refresh,
  };
}
