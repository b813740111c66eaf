import { attr, el, list, text } from './dom.js';
import { lengthWord, points, seconds, sessionWord, signed, who } from './words.js';

// linesOf words each fact, and lists the cars that it is about.
function linesOf({ briefing: b, roster, race }) {
  const name = number => who(roster, number);
  const first = (cars, most) => cars.slice(0, most).map(name).join(', ') + (cars.length > most ? ` and ${cars.length - most} more` : '');
  const line = (kind, cars, words) => ({ kind, cars, words });
  const titled = (kind, className) => (className && roster.classes.length ? `${kind}, ${className}` : kind);
  return [
    ...(b.next ? [line('Next', [], [sessionWord(b.next.type, b.next.name), lengthWord(b.next)].filter(Boolean).join(', '))] : []),
    ...(b.next?.earlier ?? []).map(e => line(e.name, [], `${e.driver} ${e.type === 'qualify' ? 'took pole' : 'won'}${e.provisional ? ', provisionally' : ''}`)),
    ...(b.rejoins ?? []).map(r => line('Stop', [r.car], `${name(r.car)} should rejoin P${r.place}${r.behind ? `, behind ${name(r.behind)}` : ''}`)),
    ...(b.strategies ?? []).map(s => line(titled('Strategy', s.class), [s.order[0]],
      `Once all have stopped it should be ${s.order.slice(0, 3).map(name).join(', ')}. A stop costs ${Math.round(s.costSec)} s. Yet to stop: ${first(s.toStop, 4)}`)),
    ...(b.chases ?? []).map(c => line('Chase', [c.car, c.target],
      `${name(c.car)} on ${name(c.target)} for P${c.place}: ${c.gaps.map(seconds).join(' › ')}. Should be within a second in ${lengthWord(c)}`)),
    ...(b.laps ?? []).map(l => line('Lap', [l.car.n],
      `${name(l.car.n)} ${l.done ? 'has set a lap good for' : 'is on course for'} P${l.place}${l.deltaSec ? `, ${signed(l.deltaSec, 2)} to ${l.done && l.deltaSec < 0 ? 'second' : l.pole ? 'pole' : 'the best'}` : ''}`)),
    ...(b.titles ?? []).map(({ rows }) => line(titled('Title', rows[0].className), rows.map(row => row.n),
      `As it stands: ${rows.map(row => `${row.short} ${points(row.points)}`).join(', ')}`)),
    ...race.cars.filter(car => b.notes?.[car.n]).map(car => line('Note', [car.n], `${name(car.n)}: ${b.notes[car.n]}`)),
  ];
}

// briefing lists the forecasts and the entry list's notes, with those of the car on air first.
export function briefing(parent) {
  const show = list(parent, fact => `${fact.kind} ${fact.cars}`, () => {
    const [kind, words] = [el('b.kind'), el('.words')];
    const node = el('div.item.fact', kind, words);
    const update = fact => {
      attr(node, 'data-on-air', fact.onAir);
      text(kind, fact.kind);
      text(words, fact.words);
    };
    return { node, update };
  });
  return state => {
    const facts = linesOf(state).map(fact => ({ ...fact, onAir: fact.cars.includes(state.air.shot?.car) }));
    show(facts.sort((a, b) => b.onAir - a.onAir));
  };
}
