import { attr, el, text } from '../dom.js';
import { label, placeWord } from '../labels.js';
import { lapTime, seconds } from '../words.js';
import { figure, forecast, joined, plate } from './parts.js';

const bestLapWords = car => car.bestLap && `${label('best-lap')} ${lapTime(car.bestLap)}`;

export function driver(node) {
  const [car, detail] = [plate('driver', true), el('div.detail')];
  node.classList.add('lower');
  node.append(car.node, detail);
  return current => {
    const { team, className, gained } = current;
    car.update(current);
    text(detail, joined(team, className, gained && label(gained > 0 ? 'places-up' : 'places-down', { count: Math.abs(gained) }), bestLapWords(current)));
  };
}

export function battle(node) {
  const [ahead, behind, gap, detail] = [plate('short', true), plate('short', true), figure(), el('div.detail')];
  node.classList.add('lower');
  node.append(el('div.row', ahead.node, gap.node, behind.node), detail);
  return current => {
    const { place, className } = current.ahead;
    ahead.update(current.ahead);
    behind.update(current.behind);
    if (current.gapSec < 0.05) gap.update('', label('side-by-side'));
    else gap.update(label(current.trend === 'closing' ? 'closing' : 'gap'), seconds(current.gapSec));
    attr(gap.node, 'data-level', current.gapSec < 0.05);
    text(detail, className === current.behind.className ? joined(place === 1 ? label('battle-for-lead') : label('battle', { place: placeWord(place) }), className) : '');
  };
}

export function pitStop(node) {
  const [car, lane, stop, detail, likely] = [plate('driver', true), figure(), figure(), el('div.detail'), forecast()];
  node.classList.add('lower');
  node.append(el('div.row', car.node, lane.node, stop.node), detail, likely.node);
  return pit => {
    car.update(pit.car);
    lane.update(label('pit-lane'), pit.laneSec && pit.laneSec.toFixed(1));
    stop.update(label('stopped'), pit.stopSec && pit.stopSec.toFixed(1));
    text(detail, label('pit-stop'));
    likely.update(pit.rejoin && label(pit.rejoin.behind ? 'rejoin-behind' : 'rejoin', { place: placeWord(pit.rejoin.place), name: pit.rejoin.behind }));
  };
}

export function bestLap(node) {
  const [title, car, time] = [el('div.title'), plate('driver'), el('b.time')];
  car.node.append(time);
  node.append(title, car.node);
  return lap => {
    attr(node, 'data-pole', lap.pole);
    attr(node, 'data-final', Boolean(lap.pole) && !lap.provisional);
    text(title, joined(label(lap.pole ? (lap.provisional ? 'provisional-pole' : 'pole-position') : 'fastest-lap'), lap.car.className));
    car.update(lap.car);
    text(time, lapTime(lap.car.bestLap));
  };
}

export function winner(node) {
  const [title, car, detail] = [el('div.title'), plate('driver'), el('div.detail')];
  node.classList.add('lower');
  node.append(title, car.node, detail);
  return current => {
    text(title, joined(current.className ? label('class-winner', { name: current.className }) : label('winner'), current.provisional && label('provisional')));
    car.update(current);
    text(detail, joined(current.team, current.gained > 0 && label('started', { place: placeWord(current.place + current.gained) }), bestLapWords(current)));
  };
}
