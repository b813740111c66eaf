// Marks the words in which two texts differ.
import { el } from './dom.js';

// Comparing takes memory for each pair of words, so past this all between the first and the last difference is marked.
const maxPairs = 4e6;

const wordsOf = text => text.match(/\s+|\S+/g) ?? [];

// shared returns, for each of two lists, the positions of the longest run of words that both have in order.
function shared(a, b) {
  const [inA, inB] = [new Set(), new Set()];
  const both = (i, j) => { inA.add(i); inB.add(j); };
  let [from, endA, endB] = [0, a.length, b.length];
  for (; from < endA && from < endB && a[from] === b[from]; from++) both(from, from);
  while (endA > from && endB > from && a[endA - 1] === b[endB - 1]) both(--endA, --endB);
  const [n, m] = [endA - from, endB - from];
  if (n * m > maxPairs) return [inA, inB];

  const longest = Array.from({ length: n + 1 }, () => new Uint16Array(m + 1));
  const equal = (i, j) => a[from + i] === b[from + j];
  for (let i = n - 1; i >= 0; i--) {
    for (let j = m - 1; j >= 0; j--) longest[i][j] = equal(i, j) ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
  }
  for (let [i, j] = [0, 0]; i < n && j < m;) {
    if (equal(i, j)) both(from + i++, from + j++);
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}

// differences returns each text as a block, with the words that the other lacks marked.
export function differences(first, second) {
  const texts = [first, second].map(wordsOf);
  return shared(...texts).map((same, side) =>
    el('pre', texts[side].length ? texts[side].map((word, at) => (same.has(at) ? word : el('mark', word))) : el('.dim', '(empty)')));
}
