import { attr, el, inkOn } from '../dom.js';
import { address } from '../stream.js';

// fileOf is the address of one of the league's files. It changes with the file, which is then loaded again.
export const fileOf = (look, name) => (look[name] ? address(`look/${name}`, { v: look[name] }) : undefined);

// look returns the function that applies a league's colours, logo and stylesheet.
export function look(parent) {
  const logo = Object.assign(el('img'), { id: 'logo', alt: '', hidden: true });
  const sheet = Object.assign(el('link'), { rel: 'stylesheet' });
  parent.append(logo);
  return current => {
    const { accent, background, text } = current;
    const colours = { '--accent': accent, '--on-accent': accent && inkOn(accent), '--plate': background, '--ink': text ?? (background && inkOn(background)) };
    for (const [name, value] of Object.entries(colours)) document.documentElement.style.setProperty(name, value ?? '');
    attr(logo, 'src', fileOf(current, 'logo'));
    attr(logo, 'hidden', !current.logo);
    attr(sheet, 'href', fileOf(current, 'stylesheet'));
    if (current.stylesheet) document.head.append(sheet);
    else sheet.remove();
  };
}
