import { attr, byId, el, text } from './dom.js';
import { clock, flagWord, lapWord, title } from './words.js';

// header shows the session, its flag and its phase.
export function header(parent) {
  const [flag, lap, left, phase, track, delay] = ['.flag', 'b.lap', 'b.left', '.phase', '.track', '.delay'].map(name => el(name));
  parent.append(flag, lap, left, phase, delay, track);
  return ({ race, roster: { session }, air }) => {
    const known = air.timing || air.over;
    attr(flag, 'data-flag', known ? race.flag : 'none');
    text(flag, known ? flagWord(race.flag) : 'No timing');
    text(lap, lapWord(race));
    text(left, race.secRemain ? clock(race.secRemain) : '');
    text(phase, race.cars.length ? title(race.phase) : '');
    text(delay, air.delaySec ? `Delay ${air.delaySec} s` : '');
    text(track, [session.track, session.name ?? title(session.type)].filter(Boolean).join(' · '));
  };
}

// showLink dims the page while what it shows may be out of date. A broadcast that has ended keeps its result.
export function showLink(linked, { air }) {
  const link = air?.ended ? 'ended' : linked ? 'up' : 'lost';
  attr(document.body, 'data-link', link);
  attr(byId('lost'), 'hidden', link === 'up');
  text(byId('lost'), {
    ended: air?.over ? 'The session is over and the broadcast has ended. This is the result.' : 'The broadcast has ended. This is how things stood.',
    lost: 'No contact with the rig. Reconnecting. If its token has changed, open the new link.',
  }[link]);
}
