import { attr, el, list, paint, text } from './dom.js';

const spanSec = 120;

// timeline lays the recent shots end to end, with the present at the right.
export function timeline(parent) {
  let state, now;
  const show = list(parent, clip => clip.start ?? 0, () => {
    const [car, camera] = [el('b'), el('.camera')];
    const node = el('div.clip', car, camera);
    const update = clip => {
      const [start, end] = [Math.max(clip.start, now - spanSec), Math.min(now, clip.end ?? now)];
      node.style.right = `${((now - end) / spanSec) * 100}%`;
      node.style.width = `${(Math.max(0, end - start) / spanSec) * 100}%`;
      text(car, clip.car);
      text(camera, clip.replay ? 'Replay' : clip.camera || clip.scene);
      attr(node, 'title', `${clip.name}: ${clip.camera ?? clip.scene ?? ''}`);
      paint(node, state.roster.entries[clip.car]);
      attr(node, 'data-long', clip.car?.length > 2);
      attr(node, 'data-replay', clip.replay);
      attr(node, 'data-by', clip.by);
    };
    return { node, update };
  });
  return (current, changes) => {
    if (Math.ceil(current.race.time) === now && !changes.timeline) return;
    [state, now] = [current, Math.ceil(current.race.time)];
    show(state.timeline);
  };
}
