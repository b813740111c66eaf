import { attr, badge, el, list, text } from './dom.js';
import { tallyOf } from './tower.js';
import { cast, isRace, storyWord, title, who } from './words.js';

export const totalMs = holds => holds.reduce((sum, hold) => sum + hold.ms, 0);

const deciders = { operator: 'your choice', model: 'the model’s choice' };

function standby(air) {
  if (air.ended) return 'The broadcast has ended.';
  if (!air.timing) return 'Waiting for the simulator.';
  if (air.mode === 'off') return 'The director is off. The picture is worked by hand.';
  if (air.mode === 'suggest') return 'The director only suggests. The picture is worked by hand.';
  if (air.yieldSec) return `The picture was changed by hand. The director resumes in ${Math.ceil(air.yieldSec)} s.`;
  return 'Choosing a shot.';
}

function timeLeft(air) {
  if (!air.sequence) return '';
  if (air.interview) return 'Until ended';
  if (air.heldSec) return `Held ${Math.ceil(air.heldSec)} s`;
  return air.extended ? 'Staying' : `${Math.ceil(Math.max(0, totalMs(air.sequence.holds) - air.elapsedMs) / 1000)} s`;
}

function reasonOf({ sequence, delaySec }) {
  if (delaySec && !sequence.name) return `The picture runs ${Math.round(delaySec)} s late, so the reason for a shot is not given away.`;
  const reason = sequence.reason ?? '';
  return [title(reason[0]) + reason.slice(1), ...(sequence.failed ?? [])].join(' Failed: ');
}

const describe = (roster, story) => [storyWord(story.kind), story.kind === 'segment' ? '' : cast(roster, story)];

// foot returns the panel's last line: the result, the suggestion, what is lined up or likely, or what the operator could take instead.
function foot({ air, roster, race, outlook: { next, likely, likelyInSec = 0, proposal } }) {
  if (air.over) {
    const winners = race.cars.filter(car => car.place === 1).map(car => [who(roster, car.n), roster.classes[roster.entries[car.n]?.class]].filter(Boolean).join(' in '));
    return [air.provisional ? 'Provisional result' : 'Result', isRace(race.type) ? 'Won by' : 'Fastest', winners.join(', ')];
  }
  if (air.suggestion) {
    const [{ car, camera, scene, replay }] = air.suggestion.holds;
    return ['Suggested', [replay && 'Replay', car && who(roster, car), camera || scene].filter(Boolean).join(' · '), air.suggestion.reason];
  }
  if (next && air.nextInSec) return [`Next in ${Math.ceil(air.nextInSec)} s`, ...describe(roster, next.story)];
  if (likely) return [likelyInSec < 2 ? 'Likely next' : `Likely in ${Math.round(likelyInSec)} s`, ...describe(roster, likely)];
  return proposal ? ['Best elsewhere', ...describe(roster, proposal)] : [];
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

// onAir shows the picture, why it was chosen, its steps and what follows.
export function onAir(parent) {
  const [tally, name, by, left] = [el('.tally'), el('.template'), el('.by'), el('b.left')];
  const [number, driver, camera] = [badge(), el('b.driver'), el('.camera')];
  const [reason, steps, last] = [el('p.reason'), el('div.steps'), [el('.tag'), el('b'), el('.cast')]];
  parent.append(el('div.head', tally, name, by, left), el('div.subject', number.node, driver, camera), reason, steps, el('div.next', ...last));
  const showSteps = list(steps, item => item.key, step);

  return state => {
    const { air, roster, race } = state;
    const { shot, sequence } = air;
    const entry = roster.entries[shot.car];
    // In a replay the car's place of now is not the one on screen.
    const place = !shot.replay && race.cars.find(car => car.n === shot.car)?.place;
    const lamp = tallyOf(air);
    attr(parent, 'data-tally', lamp);
    attr(parent, 'data-suggested', Boolean(air.suggestion));
    text(tally, { live: 'On air', replay: air.highlights ? 'Highlights' : 'Replay', idle: air.ended ? 'Ended' : 'Standby' }[lamp]);
    text(name, sequence?.name);
    text(by, sequence?.fallback ? 'the built-in rules stood in' : deciders[sequence?.by]);
    text(left, timeLeft(air));
    attr(left, 'data-ending', air.heldSec <= 10);
    number.update(shot.car, entry);
    text(driver, entry?.driver || (shot.car ? '' : shot.camera || shot.scene || 'No shot yet'));
    text(camera, [place && `P${place} ${roster.classes[entry?.class] ?? ''}`.trim(), shot.camera, shot.scene].filter(Boolean).join(' · '));
    text(reason, sequence ? reasonOf(air) : standby(air));
    showSteps((sequence?.holds ?? []).map((hold, i, holds) => ({
      hold, key: `${sequence.name} ${i} ${hold.ms}`, doneMs: air.elapsedMs - totalMs(holds.slice(0, i)),
    })));
    const words = foot(state);
    last.forEach((node, i) => text(node, words[i]));
  };
}
