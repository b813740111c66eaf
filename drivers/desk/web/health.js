import { attr, el, list, text } from './dom.js';
import { title } from './words.js';

const label = part => ({ obs: 'OBS', iracing: 'iRacing', acc: 'ACC' })[part.name] ?? title(part.name);
const level = part => (!part.ok ? 'down' : part.problem ? 'warning' : 'ok');

// health gives each part a lamp, and each problem a line that says what to do.
export function health(lamps, problems) {
  const showLamps = list(lamps, (_, i) => i, () => {
    const node = el('.lamp');
    const update = part => {
      text(node, label(part));
      attr(node, 'data-level', level(part));
    };
    return { node, update };
  });
  const showProblems = list(problems, (_, i) => i, () => {
    const [name, problem] = [el('b'), el('')];
    const node = el('li', name, problem);
    const update = part => {
      text(name, label(part));
      text(problem, part.problem || 'not connected; check that it is running');
      attr(node, 'data-level', level(part));
    };
    return { node, update };
  });
  return state => {
    showLamps(state.health);
    // Once the broadcast has ended, timing that has stopped is no fault.
    showProblems(state.health.filter(part => level(part) !== 'ok' && !(state.air.ended && part.name === 'timing')));
  };
}
