// Unsaved edits are kept for the life of the tab, so that they outlast another page or a reload.
import { base } from './api.js';

const prefix = `unsaved ${base.pathname} `;
const ownerKey = `editor ${base.pathname}`;

const draftKeys = (name = '') => Object.keys(sessionStorage).filter(key => key.startsWith(prefix + name));

export const countDrafts = () => draftKeys().length;

export const readDraft = name => JSON.parse(sessionStorage.getItem(prefix + name));

export function keepDraft(name, draft) {
  if (draft) sessionStorage.setItem(prefix + name, JSON.stringify(draft));
  else sessionStorage.removeItem(prefix + name);
}

// forgetDrafts forgets those whose names begin with name, or all.
export function forgetDrafts(name) {
  for (const key of draftKeys(name)) sessionStorage.removeItem(key);
}

// claimDrafts keeps one person's unsaved edits from the next who signs in at this tab.
export function claimDrafts(userId) {
  if (sessionStorage.getItem(ownerKey) !== userId) forgetDrafts();
  sessionStorage.setItem(ownerKey, userId);
}
