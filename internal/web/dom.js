// Every page is built through these helpers, which write text and never markup.

export const byId = id => document.getElementById(id);

const present = children => children.flat().filter(Boolean);

// el('b.wide.dim', 'text', child) makes an element with classes and children. Children that are falsy are left out.
export function el(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag || 'span');
  node.classList.add(...classes);
  node.append(...present(children));
  return node;
}

// text and attr leave the page alone when nothing has changed, which spares a layout.
export function text(node, value) {
  value = String(value ?? '');
  if (node.textContent !== value) node.textContent = value;
}

export function attr(node, name, value) {
  if (value === undefined || value === false) node.removeAttribute(name);
  else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

export function attrs(node, values) {
  for (const [name, value] of Object.entries(values)) attr(node, name, value);
  return node;
}

export const fill = (node, ...children) => node.replaceChildren(...present(children));

// drawn returns a function that shows data in node. It leaves the page alone
// while the data is the same, so that a press or a selection survives a refresh.
export function drawn(node, draw) {
  let last;
  return (...data) => {
    const key = JSON.stringify(data);
    if (key !== last) fill(node, draw(...data));
    last = key;
  };
}

// list returns a function that shows items in parent. make() gives a row and its update function.
// A row lasts as long as its key, so that a press or the focus survives an update.
export function list(parent, keyOf, make) {
  let rows = new Map();
  return items => {
    const kept = new Map();
    for (const [index, item] of items.entries()) {
      const key = keyOf(item, index);
      if (kept.has(key)) continue;
      const row = rows.get(key) ?? make(item);
      row.update(item, index);
      kept.set(key, row);
    }
    for (const [key, row] of rows) if (!kept.has(key)) row.node.remove();
    let place = parent.firstChild;
    for (const { node } of kept.values()) {
      if (node === place) place = place.nextSibling;
      else parent.insertBefore(node, place);
    }
    rows = kept;
  };
}

// inkOn returns the colour of text that can be read on a colour written as #rrggbb.
export function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? '#0b0d11' : '#ffffff';
}

// paint gives a node the colour of an entry's class: the league's own, or else one of the palette's five.
export function paint(node, entry) {
  attr(node, 'data-class', (entry?.class ?? 0) % 5);
  const colour = entry?.colour ?? '';
  if (node.style.getPropertyValue('--class') === colour) return;
  node.style.setProperty('--class', colour);
  node.style.setProperty('--on-class', colour && inkOn(colour));
}

// badge shows a car's number in the colour of its class.
export function badge() {
  const node = el('.badge');
  const update = (number, entry) => {
    text(node, number);
    paint(node, entry);
    attr(node, 'hidden', !number);
  };
  return { node, update };
}

// press is onclick for things that move. It acts on what was under the pointer as it went down,
// though that may have moved away or left the page by the time it comes up. A drag is no press.
export function press(node, action) {
  const slackPx = 12;
  node.onpointerdown = down => {
    if (down.button) return;
    const over = new AbortController();
    const end = up => {
      over.abort();
      if (up.type === 'pointerup' && Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) <= slackPx) action();
    };
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, end, { signal: over.signal });
  };
  // A click with no count comes from the keyboard.
  node.onclick = event => event.detail || action();
}
