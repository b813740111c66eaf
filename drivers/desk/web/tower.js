import { steady } from './aim.js';
import { attr, badge, el, list, paint, press, text } from './dom.js';
import { gap, isRace, lapTime, statusWord, toLeader } from './words.js';

// tower lists the field class by class. With actions, a row takes its car and its star features it;
// without, the rows have lap times and stops too.
export function tower(parent, actions) {
  let state;
  const columns = actions ? ['gained', 'interval', 'gap'] : ['gained', 'stops', 'last', 'best', 'interval', 'gap'];

  function row({ n }) {
    const [place, name, number] = [el('.place'), el('.name'), badge()];
    const cells = columns.map(column => el(`.${column}`));
    const main = el(actions ? 'button.line' : 'div.line', place, number.node, name, ...cells);
    const star = el(actions ? 'button.star' : '.star');
    const node = el('div.car', main, star);
    node.dataset.car = n;
    if (actions) {
      press(main, () => actions.take(n));
      press(star, () => actions.feature(n));
      star.title = `Feature car ${n}`;
    }
    const update = ({ car, entry, chased }) => {
      const { roster: { session: { type } }, air } = state;
      const values = {
        gained: entry.gained ? `${entry.gained > 0 ? '▲' : '▼'}${Math.abs(entry.gained)}` : '',
        stops: entry.stops, last: lapTime(entry.lastLap), best: lapTime(entry.bestLap),
        interval: statusWord(car, type) ?? gap(car.interval, type),
        gap: (car.out || car.status === 'gone') && car.status !== 'finished' && isRace(type) ? '' : toLeader(car, entry, type),
      };
      text(place, car.place);
      number.update(n, entry);
      text(name, entry.driver);
      cells.forEach((cell, i) => text(cell, values[columns[i]]));
      attr(cells[0], 'data-up', entry.gained > 0);
      text(star, entry.featured ? '★' : '☆');
      attr(star, 'aria-pressed', String(Boolean(entry.featured)));
      attr(node, 'data-status', car.status);
      attr(node, 'data-provisional', car.provisional);
      attr(node, 'data-fight', car.fight);
      attr(node, 'data-chased', Boolean(chased));
      attr(node, 'data-tally', air.shot.car === n && !air.ended && tallyOf(air));
    };
    return { node, update };
  }

  function group() {
    const labels = { gained: '', stops: 'Stops', last: 'Last', best: 'Best', interval: 'Int', gap: 'Gap' };
    const [name, rows] = [el('.name'), el('div')];
    const node = el('div.class', el('h2.line', name, ...columns.map(column => el(`.${column}`, labels[column]))), rows);
    const show = list(rows, item => item.n, row);
    const update = ([index, cars]) => {
      paint(node, cars[0].entry);
      text(name, state.roster.classes[index] ?? (state.air.over ? 'Result' : 'Timing'));
      show(cars.map((item, i) => ({ ...item, chased: cars[i + 1]?.car.fight })));
    };
    return { node, update };
  }

  const show = list(parent, ([index]) => index, group);
  const { rows } = steady(parent, car => car.n);
  const keepInView = follower(parent);
  return current => {
    state = current;
    const classes = new Map();
    for (const car of actions ? rows(state.race.cars) : state.race.cars) {
      const entry = state.roster.entries[car.n];
      if (!entry) continue;
      if (!classes.has(entry.class)) classes.set(entry.class, []);
      classes.get(entry.class).push({ n: car.n, car, entry });
    }
    // The quickest class comes first, so that a round of pit stops does not shuffle the page.
    const best = cars => Math.min(...cars.map(({ entry }) => entry.bestLap ?? Number.MAX_VALUE));
    show([...classes].sort(([, a], [, b]) => best(a) - best(b)));
    parent.style.setProperty('--cars', state.race.cars.length);
    parent.style.setProperty('--classes', classes.size);
    keepInView(parent.querySelector('.car[data-tally]'));
  };
}

// follower returns the function that scrolls a row into view, unless someone is looking through the tower.
function follower(parent) {
  const leftAloneMs = 5000;
  let touchedAt = -Infinity;
  for (const type of ['pointermove', 'pointerdown', 'touchmove', 'wheel', 'keydown']) {
    parent.addEventListener(type, () => { touchedAt = performance.now(); }, { passive: true });
  }
  return row => {
    if (!row || performance.now() - touchedAt < leftAloneMs) return;
    const [frame, box] = [parent.getBoundingClientRect(), row.getBoundingClientRect()];
    // The class's heading covers the top of the frame.
    const top = frame.top + row.closest('.class').firstChild.offsetHeight;
    if (box.top < top - 1 || box.bottom > frame.bottom + 1) parent.scrollTop += (box.top + box.bottom - top - frame.bottom) / 2;
  };
}

export function tallyOf({ shot, ended }) {
  if (ended || !(shot.car || shot.camera || shot.scene)) return 'idle';
  return shot.replay ? 'replay' : 'live';
}
