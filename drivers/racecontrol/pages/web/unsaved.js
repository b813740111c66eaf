// Unsaved edits are kept for the life of the tab, so that they outlast another page, a reload or a new sign-in.
import { base } from './api.js';

const prefix = `unsaved ${base.pathname} `;

export const readDraft = name => JSON.parse(sessionStorage.getItem(prefix + name));

export function keepDraft(name, draft) {
  if (draft) sessionStorage.setItem(prefix + name, JSON.stringify(draft));
  else sessionStorage.removeItem(prefix + name);
}

export function forgetDrafts() {
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(prefix)) sessionStorage.removeItem(name);
}
