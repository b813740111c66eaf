// Every page is built through these helpers, which write text and never markup.

export const byId = id => document.getElementById(id);

// el('b.wide.dim', 'text', child) makes an element with classes and children.
export function el(name, ...children) {
  const [tag, ...classes] = name.split('.');
  const node = document.createElement(tag || 'span');
  node.classList.add(...classes);
  node.append(...children);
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

// badge shows a car's number in the colour of its class.
export function badge() {
  const node = el('.badge');
  const update = (number, entry) => {
    text(node, number);
    attr(node, 'data-class', (entry?.class ?? 0) % 5);
    attr(node, 'hidden', !number);
  };
  return { node, update };
}
