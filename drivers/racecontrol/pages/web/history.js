// What was decided and aired, newest first.
import { get } from './api.js';
import { toggle } from './controls.js';
import { attrs, drawn, el } from './dom.js';
import { hint, pager, panel } from './parts.js';
import { stepStrip, strip } from './strip.js';
import { clock, date, sentence, span } from './words.js';

const [unseenMs, rewindSec] = [50, 30];
const endings = new Map([['interrupted', 'Cut short'], ['overridden', 'Overridden'], ['stopped', 'Stopped']]);

function airedStrip({ shots, end, ending }) {
  const all = shots.map((shot, at) => {
    const lengthMs = Math.max(0, ((shots[at + 1]?.t ?? (ending ? end : shot.t)) - shot.t) * 1000);
    const replay = shot.speed > 0;
    return {
      camera: [shot.car && `#${shot.car}`, replay && 'Replay', shot.camera].filter(Boolean).join(' · ') || 'Same camera',
      length: span(lengthMs), lengthMs, replay, details: [[shot.scene, shot.inset].filter(Boolean).join(' and ')],
    };
  });
  // A shot that was replaced at once never reached the screen.
  return strip(all.filter(shot => !ending || all.length === 1 || shot.lengthMs >= unseenMs));
}

export const broadcastName = ({ demo, startedAt, rig, track }) => [demo && 'Demo', date(startedAt), rig, track].filter(Boolean).join(' · ');

function entry(a, { onAir, next, names }) {
  const { sequence, story } = a;
  const note = onAir ? 'On air' : next ? 'Next' : a.unconfirmed ? 'Decided, but not aired' : endings.get(a.ending);
  const cars = story?.cars?.slice(0, 4).map(car => el('.car', el('.badge', car), names.get(car)));
  return attrs(el('article.entry',
    el('div.stack',
      el('div.bar', el('time.dim', clock(a.unconfirmed ? a.time ?? 0 : a.start)), el('h3', sequence.name || sequence.metadata?.templateName || sequence.id),
        attrs(el('.source', a.by), { 'data-source': a.by }), note && el('.chip', note)),
      cars?.length && el('div.bar', cars),
      a.reason && hint(a.reason),
      a.fallback && el('p.hint.amber', `The rules stood in. ${sentence(a.fallback)}`),
      a.failed?.map(step => el('p.hint.amber', `Failed: ${step}`))),
    el('div.stack', a.ending && a.shots?.length ? airedStrip(a) : stepStrip(sequence.steps ?? []), a.spoken?.map(words => hint(`“${words}”`))),
  ), { 'data-on-air': onAir, 'data-unconfirmed': !onAir && a.unconfirmed });
}

// parted splits a history, newest first, into its broadcasts. Records that name none are parted where the race's clock steps back.
function parted(history) {
  const parts = [];
  let later;
  for (const a of history) {
    const rewound = !a.broadcast && !a.unconfirmed && a.start > later + rewindSec;
    if (!parts.length || rewound || a.broadcast !== parts.at(-1)[0].broadcast) parts.push([]);
    parts.at(-1).push(a);
    if (!a.unconfirmed) later = a.start;
  }
  return parts;
}

// onAirIn finds what is on air. Our rig reports it with no ending yet; Sim RaceCenter's client is playing the last that it was sent.
const onAirIn = part => (part[0].unconfirmed && part[0].ending ? part[0] : part.find(a => !a.unconfirmed && !a.ending));

function draw(history, broadcasts, live) {
  if (!history.length) return panel('', el('p.empty', 'Nothing has aired yet.'));
  return parted(history).map((part, at) => {
    const broadcast = broadcasts.find(b => b.id === part[0].broadcast);
    const names = new Map(Object.entries(broadcast?.names ?? {}));
    const running = live && (broadcast ? broadcast === broadcasts[0] : at === 0 && !broadcasts.length);
    const onAir = running && onAirIn(part);
    return panel(broadcast ? broadcastName(broadcast) : 'An earlier broadcast',
      part.map(a => entry(a, { onAir: a === onAir, next: running && a === part[0] && a.unconfirmed, names })));
  });
}

export function historyTab(_site, path) {
  const list = el('div.stack.history.reading');
  const show = drawn(list, draw);
  const pages = pager(50, load);
  const demos = toggle('Show the demos, which are kept apart');
  const query = () => `${pages.query()}&demo=${Boolean(demos.get())}`;
  let session;

  async function load() {
    const [asked, latest] = [query(), pages.atLatest()];
    const [history, broadcasts] = await Promise.all([get(`${path}/history?${asked}`), get(`${path}/broadcasts`)]);
    if (asked !== query()) return;
    demos.node.hidden = !broadcasts.some(b => b.demo);
    show(history.reverse(), broadcasts, latest && Boolean(session.checkin));
    pages.show(history.map(a => a.sequence.id));
  }
  demos.input.addEventListener('input', () => {
    pages.rewind();
    // A failure here is reported by the next regular refresh.
    load().catch(() => {});
  });
  return {
    node: el('div.stack', demos.node, list, pages.node),
    receive(latest) {
      session = latest;
      return load();
    },
  };
}
