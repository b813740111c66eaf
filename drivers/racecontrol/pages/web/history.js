// What was decided and aired, newest first.
import { get } from './api.js';
import { attrs, drawn, el } from './dom.js';
import { hint, pager } from './parts.js';
import { stepStrip, strip } from './strip.js';
import { clock, sentence, span } from './words.js';

const unseenMs = 50;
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

function entry(a, onAir) {
  const { sequence, story } = a;
  const note = a.unconfirmed ? 'Not reported as aired' : onAir ? 'On air' : endings.get(a.ending);
  return attrs(el('article.entry',
    el('div.stack',
      el('div.bar', el('time.dim', clock(a.unconfirmed ? a.time ?? 0 : a.start)), el('h3', sequence.name || sequence.metadata?.templateName || sequence.id),
        story?.cars?.slice(0, 4).map(car => el('.badge', car)), attrs(el('.source', a.by), { 'data-source': a.by }), note && el('.chip', note)),
      a.reason && hint(a.reason),
      a.fallback && el('p.hint.amber', `The rules stood in. ${sentence(a.fallback)}`),
      a.failed?.map(step => el('p.hint.amber', `Failed: ${step}`))),
    el('div.stack', a.shots?.length ? airedStrip(a) : stepStrip(sequence.steps ?? []), a.spoken?.map(words => hint(`“${words}”`))),
  ), { 'data-on-air': onAir, 'data-unconfirmed': a.unconfirmed });
}

export function historyTab(_site, path) {
  const list = el('section.panel.history.reading');
  const show = drawn(list, (history, live) => {
    const latest = history.find(a => !a.unconfirmed);
    return history.length ? history.map(a => entry(a, live && a === latest && !a.ending)) : el('p.empty', 'Nothing has aired yet.');
  });
  const pages = pager(50, load);
  let live = false;

  async function load() {
    const query = pages.query();
    const history = (await get(`${path}/history?${query}`)).reverse();
    if (query !== pages.query()) return;
    show(history, live);
    pages.show(history.map(a => a.sequence.id));
  }
  return {
    node: el('div.stack', list, pages.node),
    receive(session) {
      live = Boolean(session.checkin);
      return load();
    },
  };
}
