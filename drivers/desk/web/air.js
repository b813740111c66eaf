import { attr, badge, el, list, text } from './dom.js';
import { tallyOf } from './tower.js';
import { cast, title } from './words.js';

export const totalMs = holds => holds.reduce((sum, hold) => sum + hold.ms, 0);

function standby(air) {
  if (!air.timing) return 'Waiting for the simulator.';
  if (air.mode === 'off') return 'The director is off. Only your own takes move the picture.';
  if (air.yieldSec) return `The picture was changed by hand. The director resumes in ${Math.ceil(air.yieldSec)} s.`;
  return 'Choosing a shot.';
}

function timeLeft(air) {
  if (!air.sequence) return '';
  if (air.held) return 'Held';
  return air.extended ? 'Staying' : `${Math.ceil(Math.max(0, totalMs(air.sequence.holds) - air.elapsedMs) / 1000)} s`;
}

function step() {
  const [bar, label, left] = [el('i'), el('.label'), el('b')];
  const node = el('div.step', bar, label, left);
  const update = ({ hold, doneMs }) => {
    const share = Math.max(0, Math.min(1, doneMs / hold.ms));
    node.style.flexGrow = hold.ms;
    bar.style.transform = `scaleX(${share.toFixed(3)})`;
    attr(node, 'data-state', doneMs < 0 ? 'coming' : doneMs > hold.ms ? 'done' : 'now');
    text(label, [hold.replay && 'Replay', hold.car && `#${hold.car}`, hold.camera || hold.scene].filter(Boolean).join(' ') || 'Hold');
    text(left, doneMs > hold.ms ? '' : doneMs < 0 ? Math.round(hold.ms / 1000) : Math.ceil((hold.ms - doneMs) / 1000));
  };
  return { node, update };
}

// onAir shows the picture, why it was chosen, its steps and what is likely to follow.
export function onAir(parent) {
  const [tally, name, by, left] = [el('.tally'), el('.template'), el('.by'), el('b.left')];
  const [number, driver, camera] = [badge(), el('b.driver'), el('.camera')];
  const [reason, steps, nextKind, nextCast] = [el('p.reason'), el('div.steps'), el('b'), el('.cast')];
  parent.append(
    el('div.head', tally, name, by, left), el('div.subject', number.node, driver, camera), reason, steps,
    el('div.next', el('.tag', 'Likely next'), nextKind, nextCast));
  const showSteps = list(steps, item => item.key, step);

  return ({ air, roster, race, outlook: { next } }) => {
    const { shot, sequence } = air;
    const entry = roster.entries[shot.car];
    const place = race.cars.find(car => car.n === shot.car)?.place;
    const lamp = sequence || shot.replay ? tallyOf(air) : 'idle';
    attr(parent, 'data-tally', lamp);
    text(tally, { live: 'On air', replay: 'Replay', suggested: 'Suggested', idle: air.mode === 'off' ? 'Off' : 'Standby' }[lamp]);
    text(name, sequence?.name);
    text(by, sequence?.by ? `by ${sequence.by}${sequence.fallback ? ', as a fallback' : ''}` : '');
    text(left, timeLeft(air));
    number.update(shot.car, entry);
    text(driver, entry?.driver || (shot.car ? '' : shot.camera || shot.scene || 'No shot yet'));
    text(camera, [place && `P${place} ${roster.classes[entry?.class] ?? ''}`.trim(), shot.camera, shot.scene].filter(Boolean).join(' · '));
    text(reason, sequence ? [title(sequence.reason?.[0]) + (sequence.reason?.slice(1) ?? ''), ...(sequence.failed ?? [])].join(' Failed: ') : standby(air));
    showSteps((sequence?.holds ?? []).map((hold, i, holds) => ({
      hold, key: `${sequence.name} ${i} ${hold.ms}`, doneMs: air.elapsedMs - totalMs(holds.slice(0, i)),
    })));
    text(nextKind, title(next?.story.kind));
    text(nextCast, next ? cast(roster, next.story) : '');
  };
}
