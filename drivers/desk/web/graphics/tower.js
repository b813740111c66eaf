import { attr, el, list, paint, text } from '../dom.js';
import { beforeStart, clock, count, flagWord, isRace, lapWord, sessionWord, statusWord, toLeader } from '../words.js';
import { plate, sanction } from './parts.js';

export const flag = node => progress => {
  attr(node, 'data-flag', progress.flag);
  const white = isRace(progress.type) ? undefined : 'White flag';
  text(node, { green: 'Green flag', checkered: 'Checkered flag', white }[progress.flag] ?? flagWord(progress.flag));
};

function headingOf(progress) {
  if (!isRace(progress.type)) return progress.name ?? sessionWord(progress.type);
  if (progress.flag === 'checkered') return 'Finish';
  if (beforeStart(progress.flag)) return progress.totalLaps ? count(progress.totalLaps, 'lap') : 'Race';
  return lapWord(progress) || 'Race';
}

// A moment's slowness is not worth a word on air, and outside a race a car's time matters more than where it is.
function figureOf(row, { type, flag: now }) {
  if (!isRace(type)) return row.place ? toLeader(row, row, type) : 'No time';
  if (beforeStart(now)) return '';
  return (row.status !== 'stricken' || row.out ? statusWord(row, type) : undefined) ?? toLeader(row, row, type);
}

export function standings(node) {
  const [heading, left, name, rows] = [el('b.progress'), el('b.clock'), el('div.detail.session'), el('div')];
  node.append(el('div.heading', heading, left), name, rows);
  let tower;
  const show = list(rows, row => row.n, () => {
    const [group, car, mark, gap] = [el('div.group'), plate('short'), sanction(), el('.gap')];
    car.node.append(mark.node, gap);
    const update = (row, i) => {
      const above = tower.rows[i - 1];
      const opens = row.className !== above?.className;
      car.update(row);
      text(group, opens ? row.className : '');
      paint(group, row);
      text(gap, figureOf(row, tower));
      mark.update(row, gap.textContent);
      attr(car.node, 'data-status', row.out && row.status !== 'finished' ? 'out' : row.status);
      attr(car.node, 'data-provisional', row.provisional || row.unsure);
      attr(car.node, 'data-on-air', row.onAir);
      attr(car.node, 'data-skips', !opens && row.place > above?.place + 1);
    };
    return { node: el('div.entry', group, car.node), update };
  });
  return current => {
    tower = current;
    text(heading, headingOf(tower));
    text(name, isRace(tower.type) ? tower.name : '');
    text(left, tower.secRemain > 0 && tower.flag !== 'checkered' ? clock(tower.secRemain) : '');
    show(tower.rows);
  };
}
