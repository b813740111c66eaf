import { attr, byId, el, text } from './dom.js';
import { clock, flagWord, lapWord, title } from './words.js';

// header shows the session, its flag and its phase.
export function header(parent) {
  const [flag, lap, left, phase, track, delay] = ['.flag', 'b.lap', 'b.left', '.phase', '.track', '.delay'].map(name => el(name));
  parent.append(flag, lap, left, phase, delay, track);
  return ({ race, roster: { session }, air }) => {
    attr(flag, 'data-flag', air.timing ? race.flag : 'none');
    text(flag, air.timing ? flagWord(race.flag) : 'No timing');
    text(lap, lapWord(race));
    text(left, race.secRemain ? clock(race.secRemain) : '');
    text(phase, race.cars.length ? title(race.phase) : '');
    text(delay, air.delaySec ? `Delay ${air.delaySec} s` : '');
    text(track, [session.track, title(session.type)].filter(Boolean).join(' · '));
  };
}

// showLink dims the page while what it shows may be out of date.
export function showLink(linked) {
  attr(document.body, 'data-link', linked ? 'up' : 'lost');
  attr(byId('lost'), 'hidden', linked);
  text(byId('lost'), linked ? '' : 'No contact with the rig. Reconnecting. If its token has changed, open the new link.');
}
