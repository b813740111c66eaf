// The graphics that look beyond the session.

import { attr, el, list, text } from '../dom.js';
import { label } from '../labels.js';
import { isRace, lengthWord, moved, points, sessionWord } from '../words.js';
import { joined, plate } from './parts.js';

export function titleFight(node) {
  const [title, detail, rows] = [el('div.title'), el('div.detail'), el('div')];
  node.append(title, detail, rows);
  const show = list(rows, row => `${row.n} ${row.short}`, () => {
    const [car, change, total] = [plate('short'), el('.moved'), el('b.total')];
    car.node.append(change, total);
    const update = row => {
      car.update(row);
      text(change, moved(row.gained));
      text(total, points(row.points));
      attr(car.node, 'data-gained', row.gained > 0);
    };
    return { node: car.node, update };
  });
  return fight => {
    text(title, joined(label('title-fight'), fight.rows[0].className));
    text(detail, joined(label('points'), label('as-it-stands')));
    show(fight.rows);
  };
}

export function upNext(node) {
  const [title, name, detail, rows] = [el('div.title'), el('div.words'), el('div.detail'), el('div')];
  node.append(title, name, detail, rows);
  const show = list(rows, (_, i) => i, () => {
    const [what, driver] = [el('.event'), el('b.name')];
    const update = earlier => {
      text(what, joined(sessionWord(earlier.type, earlier.name), label(isRace(earlier.type) ? 'winner' : 'pole'), earlier.provisional && label('provisional')));
      text(driver, earlier.driver);
    };
    return { node: el('div.plate', what, driver), update };
  });
  return next => {
    text(title, label('up-next'));
    text(name, sessionWord(next.type, next.name));
    text(detail, joined(lengthWord(next), next.track));
    show(next.earlier ?? []);
  };
}
