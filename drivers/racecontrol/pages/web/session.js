// A session's page: who directs it and how to join, above one of its tabs.
import { base, get } from './api.js';
import { drawn, el } from './dom.js';
import { editor } from './editor.js';
import { historyTab } from './history.js';
import { copyable, hint, panel, tabs } from './parts.js';
import { planTab } from './plan.js';
import { scorecardTab } from './scorecard.js';
import { isOver, rigName, tally } from './sessions.js';
import { setupTab } from './setup.js';
import { styleForm, styleInWords } from './style.js';
import { date } from './words.js';

// joinCommand adds the path prefix, which a server that has no public URL cannot know. Like the
// server, it writes URL in place of an address that some shell would need quoted.
function joinCommand(session) {
  const prefix = base.pathname.slice(0, -1);
  return session.rigCommand.replace(/(?<= -server "?)[^\s"]+/, server => {
    if (server !== base.origin) return server;
    return /^[\w./-]*$/.test(prefix) ? server + prefix : 'URL';
  });
}

function joining({ rig, since, over, command }) {
  return [
    el('section.panel.checkin.reading', el('h2', 'Check-in'),
      rig ? [el('p.lamp.lit', rig), hint(`Directing since ${date(since)}`)] : el('p.lamp.dim', 'No rig')),
    panel('Join a rig', over ? hint('This session is over. To use it again, change its status under Setup.') : [
      copyable(command),
      hint('Run this on the broadcast PC, with a token in DIRECTOR_TOKEN.', command.includes(' URL ') && ' Put this server’s address in place of URL.'),
    ]),
  ];
}

function styleTab({ centre }, path, session) {
  const style = styleForm(centre);
  const about = hint('A save reaches a live rig within seconds. What is set here outranks the centre’s Style; rules are added to the centre’s, and its ticks stay on.');
  const layout = [panel('', about), style.node, styleInWords('From the centre', centre.style)];
  return editor({ name: `${path} style`, path, document: session, controls: { style }, layout });
}

const sessionTabs = [
  ['plan', 'Plan', planTab], ['history', 'History', historyTab], ['scorecard', 'Scorecard', scorecardTab],
  ['setup', 'Setup', setupTab], ['style', 'Style', styleTab],
];

export async function sessionPage(site, id, wanted) {
  const path = `sessions/${encodeURIComponent(id)}`;
  const [current, , makeTab] = sessionTabs.find(([name]) => name === wanted) ?? sessionTabs[0];
  const tab = makeTab(site, path, await get(path));
  const [title, join] = [el('div.bar.heading'), el('div.joining')];
  const showTitle = drawn(title, session => [tally(session), el('h1.fill', session.name)]);
  const showJoin = drawn(join, joining);
  const nav = el('nav', tabs(sessionTabs.map(([name, words]) => [`#/${path}/${name}`, words]), `#/${path}/${current}`));
  return {
    node: el('div.stack', title, join, nav, tab.node),
    unsaved: tab.unsaved,
    async refresh() {
      const session = await get(path);
      const { name, status, checkin } = session;
      showTitle({ name, status, checkin: Boolean(checkin) });
      showJoin({ rig: checkin && rigName(checkin), since: checkin?.checkedInAt, over: isOver(session), command: joinCommand(session) });
      await tab.receive(session);
    },
  };
}
