import { totalMs } from './air.js';
import { attr, el, list, text } from './dom.js';
import { cast, title } from './words.js';

// msUntil is the time until a later hold is, or is no longer, a replay; undefined if none is.
function msUntil(replay, holds, elapsedMs) {
  let start = 0;
  for (const hold of holds) {
    if (start >= elapsedMs && Boolean(hold.replay) === replay && (replay || start > 0)) return start - elapsedMs;
    start += hold.ms;
  }
  return undefined;
}

// forecast says what is settled about the replay that is on, or the next. A held shot has no known end.
export function forecast({ air, outlook: { next, replays } }) {
  const holds = air.sequence?.holds ?? [];
  const timed = ms => (air.heldSec || air.extended || !holds.length ? undefined : ms);
  if (air.shot.replay) {
    const leftMs = Math.max(0, totalMs(holds) - air.elapsedMs);
    return { state: 'playing', ms: timed(msUntil(false, holds, air.elapsedMs) ?? leftMs), story: air.sequence?.story };
  }
  const inThis = msUntil(true, holds, air.elapsedMs);
  if (inThis !== undefined) return { state: 'certain', ms: timed(inThis), story: air.sequence.story };
  const inNext = air.nextInSec ? msUntil(true, next?.holds ?? [], 0) : undefined;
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
