// The labels of the graphics, which the rig sends from its wordings. The desk and the commentators are sent the English ones.

let labels = {};

export function setLabels(current) {
  labels = current;
}

// label fills in a label's placeholders. Of two forms, the first is for a count of one.
export function label(name, values = {}) {
  const forms = labels[name] ?? [];
  return (forms.at(values.count === 1 ? 0 : -1) ?? '').replace(/\$\{(\w+)\}/g, (_, key) => values[key] ?? '');
}

export const placeWord = count => label('place', { count });
