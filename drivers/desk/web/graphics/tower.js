import { attr, el, list, paint, text } from '../dom.js';
import { label } from '../labels.js';
import { beforeStart, clock, gap as gapWord, isRace, lapWord, lengthWord, moved, sessionWord, statusWord, toLeader } from '../words.js';
import { plate, sanction } from './parts.js';

export const flag = node => progress => {
  attr(node, 'data-flag', progress.flag);
  text(node, label(progress.flag === 'white' && isRace(progress.type) ? 'final-lap' : `flag-${progress.flag}`));
};

function headingOf(progress) {
  if (!isRace(progress.type)) return sessionWord(progress.type, progress.name);
  if (progress.flag === 'checkered') return label('finish');
  if (beforeStart(progress.flag)) return lengthWord({ laps: progress.totalLaps }) || label('race');
  return lapWord(progress) || label('race');
}

// Each column gives the figure beside a name, and has a label of the same name.
const columns = {
  'to-leader': (row, type) => toLeader(row, row, type),
  intervals: (row, type) => (row.place === 1 ? label('leader') : gapWord(row.interval, type)),
  'places-gained': row => moved(row.gained) || '–',
  stops: row => String(row.stops ?? 0),
};

// A moment's slowness is not worth a word on air, and outside a race a car's time matters more than where it is.
function figureOf(row, { type, flag: now, column = 'to-leader' }) {
  if (!isRace(type)) return row.place ? toLeader(row, row, type) : label('no-time');
  if (beforeStart(now)) return '';
  return (row.status !== 'stricken' || row.out ? statusWord(row, type) : undefined) ?? columns[column](row, type);
}

function columnWord({ type, flag: now, column = 'to-leader', rows }) {
  if (!isRace(type) || beforeStart(now)) return '';
  return label(column === 'stops' && rows.some(row => row.tyres) ? 'stops-and-tyres' : column);
}

export function standings(node) {
  const [heading, left, name, column, rows] = [el('b.progress'), el('b.clock'), el('.session'), el('.column'), el('div')];
  const legend = el('div.detail', name, column);
  node.append(el('div.heading', heading, left), legend, rows);
  let tower;
  const show = list(rows, row => row.n, () => {
    const [group, car, mark, tyres, gap] = [el('div.group'), plate('short'), sanction(), el('.tyres'), el('.gap')];
    car.node.append(mark.node, tyres, gap);
    const update = (row, i) => {
      const above = tower.rows[i - 1];
      const opens = row.className !== above?.className;
      car.update(row);
      text(group, opens ? row.className : '');
      paint(group, row);
      text(gap, figureOf(row, tower));
      text(tyres, tower.column === 'stops' && !row.out ? row.tyres : '');
      attr(gap, 'data-up', gap.textContent.startsWith('▲'));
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
    text(name, isRace(tower.type) && tower.name ? sessionWord(tower.type, tower.name) : '');
    text(column, columnWord(tower));
    attr(legend, 'hidden', !legend.textContent);
    text(left, tower.secRemain > 0 && tower.flag !== 'checkered' ? clock(tower.secRemain) : '');
    show(tower.rows);
  };
}
