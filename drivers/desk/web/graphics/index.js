import { el } from '../dom.js';
import { board } from './boards.js';
import { caption, replay, ruling, wipe } from './captions.js';
import { chase, flyingLap } from './forecasts.js';
import { look } from './look.js';
import { battle, bestLap, driver, pitStop, winner } from './plates.js';
import { titleFight, upNext } from './season.js';
import { flag, standings } from './tower.js';

// Each graphic has the name of its field in the Go struct graphics, which is also the id of its element.
// It builds itself in that element and returns its update function. Later ones are drawn on top.
const graphics = {
  flag, standings, driver, battle, chase, pitStop, flyingLap, titleFight, upNext, bestLap, winner, grid: board, results: board, caption, ruling, wipe, replay,
};

// overlay builds the graphics in parent, and returns the two functions that follow needs.
export function overlay(parent) {
  const dress = look(parent);
  const all = Object.entries(graphics).map(([id, build]) => {
    const node = Object.assign(el('div.graphic'), { id });
    parent.append(node);
    return { node, update: build(node) };
  });

  // A graphic keeps its last content while it fades out.
  function show(up, state) {
    parent.classList.toggle('past', Boolean(up.replay));
    for (const { node, update } of all) {
      if (up[node.id]) update(up[node.id], state.look);
      node.classList.toggle('up', Boolean(up[node.id]));
    }
  }
  return {
    render(state, changes) {
      if (changes.look) dress(state.look);
      show(state.graphics ?? {}, state);
    },
    // Without the rig all but a result comes down: viewers must see neither frozen gaps nor an error.
    linked(linked, state) {
      if (!linked) show(state.graphics?.lasting ? { ...state.graphics, ruling: undefined } : {}, state);
    },
  };
}
