// The session form: name, summary and drivers.
import { call } from './api.js';
import { choice, converted, line, number, toggle } from './controls.js';
import { el } from './dom.js';
import { drafting } from './drafting.js';
import { editor } from './editor.js';
import { rows } from './groups.js';
import { confirmed, heading, hint, key, panel } from './parts.js';
import { prose, readership } from './prose.js';
import { statuses } from './sessions.js';
import { forgetDrafts } from './unsaved.js';

function driverRows(centre) {
  const scenes = new Map(Object.entries(centre.obsScenes));
  // A scene of the centre's is kept by its id, so that it follows a change of name.
  const onboard = () => converted(line('Onboard scene', { suggest: [...scenes.values()] }), {
    read: typed => [...scenes].find(([, name]) => name === typed)?.[0] ?? typed,
    write: id => scenes.get(id) ?? id,
  });
  return rows('drivers', 'Drivers', 'Add a driver', () => ({
    carNumber: line('Car number'),
    shownName: line('Shown name'),
    displayName: line('Spoken name'),
    obsSceneId: onboard(),
    rigId: line('Rig'),
    account: line('Account id'),
    background: toggle('Not featured'),
    onboardDelayed: toggle('Scene is delayed'),
  }));
}

const occasions = [['', 'No occasion'], ['before-start', 'Before the start'], ['caution', 'In each caution'], ['after-race', 'After the race']];

const segmentRows = () => rows('segments', 'Segments', 'Add a segment', () => ({
  sequence: line('Id in the library'),
  when: choice('When', occasions),
  everyMin: number('Every', { unit: 'minutes', min: 1 }),
}));

function sessionForm({ centre, features }, status, styleAddress) {
  const name = line('Name', { required: true, placeholder: 'Friday sprint' });
  const raceDate = line('Race date', { type: 'date' });
  const simulator = choice('Simulator', [['iracing', 'iRacing'], ['acc', 'Assetto Corsa Competizione']]);
  const summary = prose('The summary', 'Who is racing, what is at stake, and what to watch for.');
  const [drivers, segments] = [driverRows(centre), segmentRows()];
  return {
    controls: { name, raceDate, simulator, summary, drivers, segments, ...(status && { status }) },
    layout: [
      panel('', el('div.fields', name.node, raceDate.node, simulator.node, status?.node)),
      panel('Summary', readership(features, 'this summary', styleAddress), summary.node, drafting(features, summary)),
      panel('Drivers', hint('The centre’s own drivers, who get more airtime. Each needs a car number, a rig or an account id.'), drivers.node),
      panel('Segments', hint('A sequence of the library, such as a sponsor’s message, that airs whole on a schedule.'), segments.node),
    ],
  };
}

export function newSessionPage(site) {
  const form = editor({
    name: `${site.centre.id} new`, path: 'sessions', document: {}, ...sessionForm(site),
    onCreated: session => { location.hash = `#/sessions/${session.raceSessionId}`; },
  });
  return { node: el('div.stack', heading('New session'), form.node), unsaved: form.unsaved };
}

export function setupTab(site, path, session) {
  const status = choice('Status', [...statuses]);
  // Only a rig makes a session live.
  status.input.querySelector('[value=active]').disabled = true;
  const { controls, layout } = sessionForm(site, status, `#/${path}/style`);
  const remove = key('delete', 'Delete the session', async () => {
    if (!await confirmed(`Delete “${session.name}” and all of its history? Later rounds keep its points. This cannot be undone.`, 'Delete')) return;
    await call('DELETE', path);
    forgetDrafts(`${path} `);
    location.hash = '#/sessions';
  });
  const ending = panel('', el('div.bar', el('p.hint.fill', 'The status follows the rig. Choosing Completed or Canceled yourself keeps the history, and admits no more rigs.'), site.admin && remove));
  return editor({ name: `${path} setup`, path, document: session, controls, layout: [...layout, ending] });
}
