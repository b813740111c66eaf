import { el, list, text } from './dom.js';

export function scorecard(parent) {
  const show = list(parent, figure => figure.name, ({ name }) => {
    const value = el('b');
    return { node: el('.figure', name, value), update: figure => text(value, figure.value) };
  });
  return state => show(state.scorecard ?? []);
}
