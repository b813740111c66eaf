import { call } from './api.js';
import { lines } from './controls.js';
import { attrs, el } from './dom.js';
import { hint, key } from './parts.js';

// drafting has the server's model write a summary. The draft goes below what is there, so nothing is lost.
export function drafting(features, summary) {
  const title = el('summary', 'Draft it for me');
  if (!features.drafts) return el('details.drafting', title, hint('This server has no model to draft with. Start it with one.'));
  const points = lines('A few points, or a pasted preview', { placeholder: 'Final round. Cars 4 and 33 are level on points.' });
  const links = lines('Links to pages or videos, one a line', { placeholder: 'https://' });
  const progress = attrs(el('.fill.dim'), { role: 'status' });
  [points.input.name, links.input.name] = ['points', 'links'];

  const write = key('draft', 'Write a draft', async () => {
    [progress.textContent, progress.className] = ['Writing; this can take a minute…', 'fill dim'];
    try {
      const draft = await call('POST', 'summary-drafts', { text: points.input.value, links: links.get() }, { withinSec: 130 });
      // An editor that has been left must not write over the edits of its successor.
      if (!summary.input.isConnected) return;
      summary.set([summary.get().trimEnd(), draft.summary].filter(Boolean).join('\n\n'));
      summary.input.dispatchEvent(new Event('input', { bubbles: true }));
      progress.textContent = 'The draft is in the summary. Check its facts before you save.';
    } catch (error) {
      [progress.textContent, progress.className] = [error.message, 'fill amber'];
    }
  });
  return el('details.drafting', title, el('div.stack', el('div.fields', points.node, links.node), el('div.bar', progress, write)));
}
