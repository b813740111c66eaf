import { attr, el, text } from '../dom.js';
import { count, lapTime, seconds } from '../words.js';
import { figure, joined, plate } from './parts.js';

export function driver(node) {
  const [car, detail] = [plate('driver', 'P'), el('div.detail')];
  node.classList.add('lower');
  node.append(car.node, detail);
  return current => {
    const { team, className, gained, bestLap: best } = current;
    car.update(current);
    text(detail, joined(team, className, gained && `${gained > 0 ? 'Up' : 'Down'} ${count(Math.abs(gained), 'place')}`, best && `Best lap ${lapTime(best)}`));
  };
}

export function battle(node) {
  const [ahead, behind, gap, detail] = [plate('short', 'P'), plate('short', 'P'), figure(), el('div.detail')];
  node.classList.add('lower');
  node.append(el('div.row', ahead.node, gap.node, behind.node), detail);
  return current => {
    const { place, className } = current.ahead;
    ahead.update(current.ahead);
    behind.update(current.behind);
    if (current.gapSec < 0.05) gap.update('Side by', 'side');
    else gap.update(current.trend === 'closing' ? 'Closing' : 'Gap', seconds(current.gapSec));
    attr(gap.node, 'data-level', current.gapSec < 0.05);
    text(detail, className === current.behind.className ? joined(`Battle for ${place === 1 ? 'the lead' : `P${place}`}`, className) : '');
  };
}

export function pitStop(node) {
  const [car, lane, stop] = [plate('driver', 'P'), figure(), figure()];
  node.classList.add('lower');
  node.append(el('div.row', car.node, lane.node, stop.node), el('div.detail', 'Pit stop'));
  return pit => {
    car.update(pit.car);
    lane.update('Pit lane', pit.laneSec && pit.laneSec.toFixed(1));
    stop.update('Stopped', pit.stopSec && pit.stopSec.toFixed(1));
  };
}

export function bestLap(node) {
  const [title, car, time] = [el('div.title'), plate('driver'), el('b.time')];
  car.node.append(time);
  node.append(title, car.node);
  return lap => {
    attr(node, 'data-pole', lap.pole);
    text(title, joined(lap.pole ? (lap.provisional ? 'Provisional pole' : 'Pole position') : 'Fastest lap', lap.car.className));
    car.update(lap.car);
    text(time, lapTime(lap.car.bestLap));
  };
}

export function winner(node) {
  const [title, car, detail] = [el('div.title'), plate('driver'), el('div.detail')];
  node.classList.add('lower');
  node.append(title, car.node, detail);
  return current => {
    text(title, joined(current.className ? `${current.className} winner` : 'Winner', current.provisional && 'Provisional'));
    car.update(current);
    text(detail, joined(current.team, current.gained > 0 && `From P${current.place + current.gained}`, current.bestLap && `Best lap ${lapTime(current.bestLap)}`));
  };
}
