import { steady } from './aim.js';
import { attr, el, list, press, text } from './dom.js';
import { clock, lapTime, penaltyWord, who } from './words.js';

function describe(roster, e) {
  // After a driver swap, the roster has another name than the event.
  const named = (number, driver) => (driver && driver !== roster.entries[number]?.driver ? `#${number}\u00a0${driver}` : who(roster, number));
  const [car, other] = [named(e.car, e.driver), e.other && named(e.other, e.otherDriver)];
  switch (e.kind) {
    case 'pass': return `${car} passes ${other}${e.place ? ` for P${e.place}` : ''}`;
    case 'incident': return other ? `Incident: ${car} and ${other}` : `Incident: ${car}`;
    case 'pit-stop': return `${car} stops${e.seconds ? ` for ${e.seconds.toFixed(1)} s` : ''}`;
    case 'fastest-lap': return `${car} fastest, ${lapTime(e.seconds)}`;
    case 'finish': return `${car} finishes${e.place ? ` P${e.place}` : ''}`;
    case 'lead': return `${car} takes the lead`;
    case 'driver-swap': return `${e.driver} takes over #${e.car}`;
    case 'retirement': return `${car} is out`;
    case 'penalty': return `${car}: ${penaltyWord(e.detail).toLowerCase()}`;
    case 'track': return `The track is ${e.detail}`;
    default: return { start: 'Green flag', restart: 'Restart', caution: 'Caution' }[e.kind] ?? e.kind;
  }
}

// events lists what has happened, newest first. With replay, one that has a car can be pressed.
export function events(parent, replay) {
  let state;
  const keyOf = e => `${e.kind} ${e.time} ${e.car}`;
  const { rows } = steady(parent, keyOf);
  const show = list(parent, keyOf, event => {
    const [what, age] = [el('.what'), el('.age')];
    const node = el(replay && event.car ? 'button.item.event' : 'div.item.event', what, age);
    attr(node, 'data-kind', event.kind);
    if (replay && event.car) press(node, () => replay({ kind: 'replay', cars: [event.car, event.other].filter(Boolean), event: event.kind, time: event.time }));
    const update = e => {
      attr(node, 'data-cause', e.isCause);
      text(what, describe(state.roster, e) + (e.isCause ? ', which brought out the caution' : ''));
      text(age, clock(Math.floor(state.race.time) - Math.floor(e.time ?? 0)));
    };
    return { node, update };
  });
  return current => {
    state = current;
    show(replay ? rows(state.events) : state.events);
  };
}
