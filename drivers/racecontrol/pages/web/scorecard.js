// The result of a broadcast, and how well it was shown.
import { get } from './api.js';
import { attrs, drawn, el } from './dom.js';
import { broadcastName } from './history.js';
import { download, hint, key, pairs, panel } from './parts.js';
import { resultListing, stageName } from './results.js';
import { clock } from './words.js';

// Without a rig's scorecard, the server reads the whole history for each.
const everyMs = 10000;

const worded = car => (car ? `${clock(car.seconds)} · ${car.share.toFixed(0)}%` : 'Not in the race');

function resultPanel({ result, airtime = [] }) {
  const onAir = car => el('.whole', worded(airtime.find(c => c.number === car.number) ?? { seconds: 0, share: 0 }));
  return el('section.panel.result', el('h2', [stageName(result), result.type !== 'race' && result.type, result.track].filter(Boolean).join(' · ')),
    resultListing(result, ['On air', onAir]), hint('By the director’s own timing, with the simulator’s rulings.'));
}

function driversPanel({ airtime = [], broadcast, result }, drivers) {
  const lines = drivers.filter(d => d.carNumber || d.account).map(d => {
    // An account finds its car whatever the number.
    const number = d.account && (broadcast?.accounts?.[d.account] ?? result?.cars.find(c => c.account === d.account)?.number) || d.carNumber;
    const car = airtime.find(c => c.number === number);
    return [number ? `#${number} ${car?.driver ?? ''}` : `Account ${d.account}`, worded(car)];
  });
  return lines.length > 0 && el('section.panel.own-drivers', el('h2', 'Airtime of the centre’s drivers'), pairs('dl.pairs', lines));
}

function card(scorecard, drivers) {
  const { sequences, figures, broadcast, race, result } = scorecard;
  if (!sequences) return panel('', el('p.empty', 'Nothing has aired yet.'));
  const groups = [...new Set(figures.map(figure => figure.group))].map(group =>
    panel(group, pairs('dl.pairs', figures.filter(figure => figure.group === group).map(({ name, value }) => [name, value]))));
  return [
    broadcast?.demo && el('p.warning', 'This was a demo: the race was made up.'),
    !race && panel('', hint('There is no result or coverage, since the director sent no scorecard. These figures come from the history alone.')),
    result && resultPanel(scorecard),
    el('div.figures', race && driversPanel(scorecard, drivers), groups),
  ];
}

export function scorecardTab(_site, path) {
  const [body, picker] = [el('div.stack.reading'), attrs(el('select.filter'), { name: 'broadcast', 'aria-label': 'Broadcast' })];
  const show = drawn(body, card);
  const showChoices = drawn(picker, (broadcasts, shown) => [
    attrs(el('option', 'The result, with all of the night’s airtime'), { value: '' }),
    ...broadcasts.map(b => attrs(el('option', broadcastName(b)), { value: b.id, selected: b.id === shown })),
  ]);
  let [dueAt, chosen] = [0, ''];
  let session, scorecard;
  const report = key('report', 'Download the rig’s report', async () => {
    const { html } = await get(`${path}/broadcasts/${encodeURIComponent(scorecard.broadcast.id)}/report`);
    download('report.html', html);
  });

  async function load() {
    const asked = chosen;
    const [broadcasts, latest] = await Promise.all([get(`${path}/broadcasts`), get(`${path}/scorecard?${new URLSearchParams({ broadcast: asked })}`)]);
    if (asked !== chosen) return;
    [scorecard, dueAt] = [latest, performance.now() + everyMs];
    showChoices(broadcasts, asked);
    [picker.hidden, report.hidden] = [!broadcasts.length, !scorecard.hasReport];
    show(scorecard, session.drivers);
  }
  picker.addEventListener('change', () => {
    [chosen, dueAt] = [picker.value, 0];
    // A failure here is reported by the next regular refresh.
    load().catch(() => {});
  });
  return {
    node: el('div.stack', el('div.bar', picker, report), body),
    async receive(latest) {
      const changed = latest.status !== session?.status;
      session = latest;
      if (changed || performance.now() >= dueAt) await load();
    },
  };
}
