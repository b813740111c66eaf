import { attr, badge, byId, el, list, text } from './dom.js';
import { follow } from './stream.js';
import { clock, count, flagWord, isRace, lapTime, lapWord, statusWord, surname, title, toLeader } from './words.js';

function plate(nameOf, prefix = 'P') {
  const [place, number, name] = [el('b.place'), badge(), el('b.name')];
  const update = car => {
    text(place, prefix + car.place);
    number.update(car.n, car);
    text(name, nameOf(car.driver));
  };
  return { node: el('div.plate', place, number.node, name), update };
}

function figure(label) {
  const [name, value] = [el('small', label), el('b')];
  return { node: el('div.figure', name, value), name, value };
}

const fullName = driver => driver;

// Each graphic builds itself in its element, and returns its update function.
const graphics = {
  flag: node => ({ flag }) => {
    attr(node, 'data-flag', flag);
    text(node, { green: 'Green flag', checkered: 'Checkered flag' }[flag] ?? flagWord(flag));
  },

  standings(node) {
    const [heading, left, rows] = [el('b'), el(''), el('div')];
    node.append(el('div.heading', heading, left), rows);
    let type;
    const show = list(rows, car => car.n, () => {
      const [group, car, gap] = [el('div.group'), plate(surname, ''), el('.gap')];
      car.node.append(gap);
      const update = row => {
        car.update(row);
        text(group, row.place === 1 ? row.className : '');
        attr(group, 'data-class', row.class % 5);
        text(gap, (isRace(type) && row.status !== 'stricken' && statusWord(row.status, type)) || toLeader(row, row, type));
        attr(car.node, 'data-on-air', row.onAir);
      };
      return { node: el('div', group, car.node), update };
    });
    return standings => {
      type = standings.type;
      text(heading, standings.flag === 'checkered' ? 'Finish' : lapWord(standings) || (isRace(type) ? 'Starting grid' : title(type)));
      text(left, standings.secRemain ? clock(standings.secRemain) : '');
      show(standings.rows);
    };
  },

  driver(node) {
    const [car, detail] = [plate(fullName), el('div.detail')];
    node.append(car.node, detail);
    return driver => {
      const { className, gained, bestLap } = driver;
      car.update(driver);
      text(detail, [
        className, gained && `${gained > 0 ? 'Up' : 'Down'} ${count(Math.abs(gained), 'place')}`, bestLap && `Best lap ${lapTime(bestLap)}`,
      ].filter(Boolean).join('  ·  '));
    };
  },

  battle(node) {
    const [ahead, behind, gap, detail] = [plate(surname), plate(surname), figure(''), el('div.detail')];
    node.append(el('div.row', ahead.node, gap.node, behind.node), detail);
    return battle => {
      const { place, className } = battle.ahead;
      ahead.update(battle.ahead);
      behind.update(battle.behind);
      text(gap.name, battle.trend === 'closing' ? 'Closing' : 'Gap');
      text(gap.value, battle.gapSec.toFixed(1));
      text(detail, className === battle.behind.className ? `Battle for ${place === 1 ? 'the lead' : `P${place}`}${className ? ` in ${className}` : ''}` : '');
    };
  },

  pitStop(node) {
    const [car, lane, stop] = [plate(fullName), figure('Pit lane'), figure('Stopped')];
    node.append(el('div.row', car.node, lane.node, stop.node));
    return pit => {
      car.update(pit.car);
      attr(lane.node, 'hidden', !pit.laneSec);
      text(lane.value, pit.laneSec.toFixed(1));
      text(stop.value, pit.stopSec.toFixed(1));
    };
  },
};

const updates = Object.entries(graphics).map(([id, build]) => [id, build(byId(id))]);

// A graphic keeps its last content while it fades out.
function render(up) {
  byId('replay').classList.toggle('up', Boolean(up.replay));
  attr(byId('timing'), 'hidden', up.replay);
  for (const [id, update] of updates) {
    if (up[id]) update(up[id]);
    byId(id).classList.toggle('up', Boolean(up[id]));
  }
}

// Without the rig everything comes down: viewers must see neither frozen gaps nor an error.
follow('overlay', state => render(state.graphics ?? {}), linked => linked || render({}));
