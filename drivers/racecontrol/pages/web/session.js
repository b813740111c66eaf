// A session's page: who directs it and how to join, above one of its tabs.
import { call, get, requestName } from './api.js';
import { drawn, el } from './dom.js';
import { editor } from './editor.js';
import { entriesTab } from './entries.js';
import { historyTab } from './history.js';
import { joining } from './joining.js';
import { hint, key, notify, panel, tabs, warnings } from './parts.js';
import { planTab } from './plan.js';
import { resultsTab } from './results.js';
import { scorecardTab } from './scorecard.js';
import { tally } from './sessions.js';
import { setupTab } from './setup.js';
import { styleForm, styleInWords } from './style.js';
import { day } from './words.js';

function styleTab({ centre }, path, session) {
  const { controls, node } = styleForm(centre);
  const about = hint('A save reaches a live rig within seconds. What is set here outranks the centre’s Style, and rules are added to the centre’s.');
  const layout = [panel('', about), node, styleInWords('From the centre', centre.style)];
  return editor({ name: `${path} style`, path, document: session, within: 'style', controls, layout });
}

const sessionTabs = [
  ['plan', 'Plan', planTab], ['history', 'History', historyTab], ['results', 'Results', resultsTab], ['scorecard', 'Scorecard', scorecardTab],
  ['setup', 'Setup', setupTab], ['entries', 'Entries', entriesTab], ['style', 'Style', styleTab],
];

function copyKey(id) {
  const once = requestName();
  return key('duplicate', 'Copy session', async () => {
    const copy = await call('POST', 'sessions', { copyOf: id }, { once });
    notify('Copied. Give it a name and a date.');
    location.hash = `#/sessions/${copy.raceSessionId}/setup`;
  });
}

export async function sessionPage(site, id, wanted) {
  const path = `sessions/${encodeURIComponent(id)}`;
  const first = await get(path);
  const usual = first.status !== 'completed' ? 'plan' : first.hasResults ? 'results' : 'scorecard';
  const [current, , makeTab] = sessionTabs.find(([name]) => name === (wanted ?? usual)) ?? sessionTabs[0];
  const [tab, join, misfits, copy] = [makeTab(site, path, first), joining(path), warnings(), copyKey(id)];
  const title = el('div.bar.heading');
  const showTitle = drawn(title, ({ name, status, raceDate }) => [tally(status), el('h1.fill', name), raceDate && el('time.dim', day(raceDate)), copy]);
  const nav = el('nav', tabs(sessionTabs.map(([name, words]) => [`#/${path}/${name}`, words]), `#/${path}/${current}`));
  return {
    node: el('div.stack', title, join.node, misfits.node, nav, tab.node),
    unsaved: tab.unsaved,
    async refresh() {
      const session = await get(path);
      const { name, status, raceDate } = session;
      showTitle({ name, status, raceDate });
      join.receive(session);
      misfits.show(session.warnings);
      await tab.receive(session);
    },
  };
}
