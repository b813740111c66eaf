// How numbers and names are written.

const pad = value => String(value).padStart(2, '0');

export function clock(seconds) {
  const s = Math.max(0, Math.round(seconds));
  const minutes = Math.floor(s / 60);
  return minutes < 60 ? `${minutes}:${pad(s % 60)}` : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}:${pad(s % 60)}`;
}

export const date = time => new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

// day words a date that has no time of day, and so no time zone. The server's search knows this wording.
export const day = isoDate => new Date(`${isoDate}T12:00`).toLocaleDateString('en-GB', { dateStyle: 'medium' });

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

export const title = word => (word ? word[0].toUpperCase() + word.slice(1).replaceAll('-', ' ') : '');

export const sentence = words => words.charAt(0).toUpperCase() + words.slice(1) + (/[.?!]$/.test(words) ? '' : '.');

const seconds = ms => Number((ms / 1000).toFixed(1));

export function span(leastMs, mostMs = leastMs) {
  if (!mostMs) return '';
  return leastMs === mostMs ? `${seconds(mostMs)} s` : `${seconds(leastMs)}–${seconds(mostMs)} s`;
}
