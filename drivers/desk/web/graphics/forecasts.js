// The graphics that look ahead. What is only likely is marked as a forecast.

import { attr, el, fill, text } from '../dom.js';
import { label, placeWord } from '../labels.js';
import { lapTime, runningClock, seconds, signed } from '../words.js';
import { figure, forecast, joined, plate } from './parts.js';

export function chase(node) {
  const [ahead, behind, gap, likely] = [plate('short', true), plate('short', true), figure(), forecast()];
  const [title, gaps] = [el(''), el('.gaps')];
  node.classList.add('lower');
  node.append(el('div.row', ahead.node, gap.node, behind.node), el('div.detail', title, gaps), likely.node);
  let drawn;
  return current => {
    const { place, className } = current.ahead;
    ahead.update(current.ahead);
    behind.update(current.behind);
    gap.update(label('gap'), seconds(current.gapSec));
    text(title, joined(place === 1 ? label('chase-for-lead') : label('chase', { place: placeWord(place) }), className));
    const words = [label('gap-by-lap'), ...current.gaps.map(seconds)];
    if (drawn !== String(words)) fill(gaps, words.map((word, i) => el(i ? 'b' : '', word)));
    drawn = String(words);
    likely.update(label('catch', { count: current.laps }));
  };
}

export function flyingLap(node) {
  const [car, time, delta, earned, likely] = [plate('driver', true), figure(), figure(), el('div.detail'), forecast()];
  node.classList.add('lower');
  node.append(el('div.row', car.node, time.node, delta.node), earned, likely.node);
  return lap => {
    const place = lap.place && placeWord(lap.place);
    const outcome = place && label(lap.improves ? (lap.done ? 'good-for' : 'on-course') : 'stays', { place });
    car.update(lap.car);
    time.update(label('lap-time'), lap.seconds && (lap.done ? lapTime(lap.seconds) : runningClock(lap.seconds)));
    delta.update(label(lap.done && lap.deltaSec < 0 ? 'to-second' : lap.pole ? 'to-pole' : 'to-best'), lap.deltaSec && signed(lap.deltaSec, lap.done ? 3 : 2));
    attr(delta.node, 'data-faster', lap.deltaSec < 0);
    text(earned, lap.done ? joined(outcome, lap.car.className) : outcome ? '' : label('flying-lap'));
    likely.update(!lap.done && outcome);
  };
}
