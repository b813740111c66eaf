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

export function attrs(node, values) {
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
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
