import { totalMs } from './air.js';
import { attr, el, list, text } from './dom.js';
import { cast, title } from './words.js';

// msToReplay is the time until a later hold is a replay; undefined if none is.
function msToReplay(holds, elapsedMs) {
  const at = holds.findIndex((hold, i) => hold.replay && totalMs(holds.slice(0, i)) >= elapsedMs);
  return at < 0 ? undefined : totalMs(holds.slice(0, at)) - elapsedMs;
}

// forecast says what is settled about the replay that is on, or the next. A held shot has no known end.
export function forecast({ air, outlook: { next, replays } }) {
  const holds = air.sequence?.holds ?? [];
  const timed = ms => (air.heldSec || air.extended || !holds.length ? undefined : ms);
  if (air.shot.replay) return { state: 'playing', ms: air.backLiveSec && air.backLiveSec * 1000, story: air.sequence?.story };
  const inThis = msToReplay(holds, air.elapsedMs);
  if (inThis !== undefined) return { state: 'certain', ms: timed(inThis), story: air.sequence.story };
  const inNext = air.nextInSec ? msToReplay(next?.holds ?? [], 0) : undefined;
  if (inNext !== undefined) return { state: 'certain', ms: air.nextInSec * 1000 + inNext, story: next.story };
  return { state: replays.length ? 'queued' : 'none' };
}

const headlines = {
  playing: ['Back live in', 'Replay on air'],
  certain: ['Replay in', 'Replay after this shot'],
  queued: ['', 'Replays wait for a lull'],
  none: ['', 'No replay is due'],
};

export function countdown(parent) {
  const [headline, seconds, subject, queue] = [el('.headline'), el('b.seconds'), el('.cast'), el('div.queue')];
  parent.append(el('div.due', headline, seconds, subject), queue);
  const showQueue = list(queue, (_, i) => i, () => {
    const node = el('div');
    return { node, update: line => text(node, line) };
  });
  return state => {
    const { state: kind, ms, story } = forecast(state);
    const describe = s => [title(s.event), cast(state.roster, s)].filter(Boolean).join(': ');
    attr(parent, 'data-replay', kind);
    text(headline, headlines[kind][ms === undefined ? 1 : 0]);
    text(seconds, ms === undefined ? '' : `${Math.ceil(ms / 1000)} s`);
    text(subject, story ? describe(story) : '');
    showQueue(state.outlook.replays.filter(s => s.time !== story?.time).map(s => `Queued · ${describe(s)}`));
  };
}
