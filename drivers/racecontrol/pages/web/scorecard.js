import { get } from './api.js';
import { drawn, el } from './dom.js';
import { pairs, panel } from './parts.js';

// The server reads the whole history for each scorecard.
const everyMs = 10000;

export function scorecardTab(_site, path) {
  const node = el('div.figures.reading');
  const show = drawn(node, ({ sequences, figures }) => {
    if (!sequences) return panel('', el('p.empty', 'Nothing has aired yet.'));
    return [...new Set(figures.map(figure => figure.group))].map(group =>
      panel(group, pairs('dl.pairs', figures.filter(figure => figure.group === group).map(({ name, value }) => [name, value]))));
  });
  let dueAt = 0;
  return {
    node,
    async receive() {
      if (performance.now() < dueAt) return;
      show(await get(`${path}/scorecard`));
      dueAt = performance.now() + everyMs;
    },
  };
}
