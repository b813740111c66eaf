// A list stands still for this long after the pointer or a key has moved in it, so that a press takes what was aimed at.
const aimMs = 3000;

// steady keeps the rows of a list in their places while someone aims at one. rows(items) gives the items
// to show: the same ones as before, each as fresh as it can be had. aim() tells of a key that picks a row.
export function steady(parent, keyOf) {
  let shown = [];
  let aimedAt = -Infinity;
  const aim = () => { aimedAt = performance.now(); };
  parent.addEventListener('pointermove', aim, { passive: true });
  const rows = items => {
    const fresh = new Map(items.map(item => [keyOf(item), item]));
    shown = shown.length && performance.now() - aimedAt < aimMs ? shown.map(item => fresh.get(keyOf(item)) ?? item) : items;
    return shown;
  };
  return { rows, aim };
}
