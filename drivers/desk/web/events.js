import { attr, el, list, press, text } from './dom.js';
import { clock, lapTime, who } from './words.js';

function describe(roster, e) {
  const [car, other] = [who(roster, e.car), e.other && who(roster, e.other)];
  switch (e.kind) {
    case 'pass': return `${car} passes ${other}${e.place ? ` for P${e.place}` : ''}`;
    case 'incident': return other ? `Incident: ${car} and ${other}` : `Incident: ${car}`;
    case 'pit-stop': return `${car} stops${e.seconds ? ` for ${e.seconds.toFixed(1)} s` : ''}`;
    case 'fastest-lap': return `${car} fastest, ${lapTime(e.seconds)}`;
    case 'finish': return `${car} finishes${e.place ? ` P${e.place}` : ''}`;
    default: return { start: 'Green flag', restart: 'Restart', caution: 'Caution' }[e.kind] ?? e.kind;
  }
}

// events lists what has happened, newest first. With replay, one that has a car can be pressed.
export function events(parent, replay) {
  let state;
  const show = list(parent, e => `${e.kind} ${e.time} ${e.car}`, event => {
    const [what, age] = [el('.what'), el('.age')];
    const node = el(replay && event.car ? 'button.item.event' : 'div.item.event', what, age);
    attr(node, 'data-kind', event.kind);
    if (replay && event.car) press(node, () => replay({ kind: 'replay', cars: [event.car, event.other].filter(Boolean), event: event.kind, time: event.time }));
    const update = e => {
      attr(node, 'data-cause', e.cause);
      text(what, describe(state.roster, e) + (e.cause ? ', which brought out the caution' : ''));
      text(age, clock(Math.floor(state.race.time) - Math.floor(e.time ?? 0)));
    };
    return { node, update };
  });
  return current => {
    state = current;
    show(state.events);
  };
}
