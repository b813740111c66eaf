import { attr, el, list, text } from '../dom.js';
import { label } from '../labels.js';
import { isRace, lapTime, moved, points, sessionWord, statusWord, toLeader } from '../words.js';
import { joined, plate, sanction } from './parts.js';

// Each kind of page has a title, and gives the three cells that follow a car's name.
const kinds = {
  grid: { title: () => label('grid'), cells: () => [] },
  results: {
    title: ({ type, name }) => label('result', { name: sessionWord(type, name) }),
    labels: ({ type }) => ['', label('best-lap'), isRace(type) ? label('gap') : ''],
    cells(row, { type, provisional }) {
      const pole = type === 'qualify' && row.place === 1 && !provisional ? label('pole') : '';
      if (!isRace(type)) return ['', lapTime(row.bestLap) || label('no-time'), row.place > 1 ? toLeader(row, row, type) : pole];
      return [moved(row.gained), lapTime(row.bestLap), row.penalty === 'disqualified' || row.out && row.status !== 'finished' ? statusWord(row, type) : toLeader(row, row, type)];
    },
  },
  championship: {
    title: ({ teams }) => label(teams ? 'teams-championship' : 'championship'),
    labels: () => ['', label('this-race'), label('points')],
    cells: row => [moved(row.gained), row.scored ? `${row.scored > 0 ? '+' : '−'}${points(Math.abs(row.scored))}` : '', points(row.points)],
  },
};

const cellsOf = () => ['.moved', '.middle', 'b.total'].map(name => el(name));

// board shows a table a page at a time. It turns the pages itself, so that a result outlasts the rig.
export function board(node) {
  const [title, mark, event, number, labels, rows] = [el('b'), el('.mark'), el('.event'), el('.page'), cellsOf(), el('div.rows')];
  node.classList.add('board');
  node.append(el('div.title', title, mark), el('div.detail', event, number, ...labels), rows);
  let shown, league, page, since;

  const showRows = list(rows, row => `${page.kind} ${row.n} ${page.kind === 'championship' ? row.driver : ''}`, () => {
    const [car, ruled, team, cells] = [plate('driver'), sanction(), el('.team'), cellsOf()];
    car.node.append(ruled.node, team, ...cells);
    const update = row => {
      const values = kinds[page.kind].cells(row, page);
      car.update(row);
      ruled.update(row, values[2]);
      text(team, row.team);
      cells.forEach((cell, i) => text(cell, values[i]));
      attr(car.node, 'data-even', row.place % 2 === 0);
      attr(car.node, 'data-gained', row.gained > 0);
      attr(car.node, 'data-fastest', row.fastest);
      attr(car.node, 'data-unsettled', page.provisional && page.kind === 'results' && isRace(page.type) && (row.provisional || row.status !== 'finished'));
    };
    return { node: car.node, update };
  });

  function draw() {
    const at = Math.floor((performance.now() - since) / shown.pageMs) % shown.pages.length;
    page = shown.pages[at];
    const kind = kinds[page.kind];
    attr(node, 'data-kind', page.kind);
    attr(node, 'data-type', page.type);
    attr(node, 'data-aside', shown.aside);
    text(title, joined(kind.title(page), page.rows[0].className));
    text(mark, page.provisional ? label(page.kind === 'championship' ? 'as-it-stands' : 'provisional') : '');
    text(event, joined(league.title, shown.track));
    text(number, shown.pages.length > 1 ? `${at + 1} / ${shown.pages.length}` : '');
    labels.forEach((heading, i) => text(heading, kind.labels?.(page)[i]));
    showRows(page.rows);
  }
  setInterval(() => node.classList.contains('up') && draw(), 250);

  return (current, look) => {
    if (!node.classList.contains('up') || current.pages[0].kind !== shown.pages[0].kind) since = performance.now();
    [shown, league] = [current, look];
    draw();
  };
}
