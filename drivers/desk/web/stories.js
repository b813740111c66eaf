import { steady } from './aim.js';
import { attr, el, list, press, text } from './dom.js';
import { cast, storyWord } from './words.js';

const keyOf = story => `${story.kind} ${story.cars} ${story.event ? story.time : ''}`;

export function stories(parent, take) {
  let state, picked;
  let shown = [];
  const { rows, aim } = steady(parent, keyOf);

  const show = list(parent, keyOf, () => {
    const [kind, names, score] = [el('b.kind'), el('.what'), el('i')];
    const node = el('button.item.story', kind, names, el('.meter', score));
    const update = story => {
      const told = state.air.sequence?.story;
      press(node, () => take(story));
      text(kind, storyWord(story.kind));
      text(names, cast(state.roster, story));
      // Scores run from about 1 to about 100.
      score.style.width = `${Math.round(story.must ? 100 : Math.min(100, 50 * Math.log10(1 + (story.score ?? 0))))}%`;
      attr(node, 'data-must', story.must);
      attr(node, 'data-told', told?.kind === story.kind && told.cars?.[0] === story.cars?.[0]);
      attr(node, 'data-picked', keyOf(story) === picked);
    };
    return { node, update };
  });

  function render(current) {
    state = current;
    shown = rows(state.stories);
    show(shown);
  }
  return {
    render,
    move(by) {
      if (!shown.length) return;
      const at = shown.findIndex(story => keyOf(story) === picked);
      picked = keyOf(shown[Math.max(0, Math.min(shown.length - 1, at + by))]);
      aim();
      render(state);
      parent.querySelector('[data-picked]').scrollIntoView({ block: 'nearest' });
    },
    // release drops the pick, and returns it if it is still listed.
    release() {
      const story = shown.find(s => keyOf(s) === picked);
      picked = undefined;
      return story;
    },
  };
}
