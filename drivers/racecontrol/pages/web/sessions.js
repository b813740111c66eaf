import { get } from './api.js';
import { attrs, drawn, el } from './dom.js';
import { heading, link, listing, pager } from './parts.js';
import { day } from './words.js';

export const statuses = new Map([['planned', 'Planned'], ['active', 'Live'], ['completed', 'Completed'], ['canceled', 'Canceled']]);

export const rigName = checkin => checkin.displayName || checkin.directorId;

export const tally = status => attrs(el('.tally', statuses.get(status)), { 'data-state': status === 'active' ? 'live' : status });

const row = s => [link('a', `#/sessions/${s.raceSessionId}`, s.name), tally(s.status), s.raceDate && el('time', day(s.raceDate)), s.rig && el('.rig', s.rig), String(s.drivers)];

export function sessionsPage() {
  const list = el('section.panel.reading');
  const search = attrs(el('input.filter'), { type: 'search', maxlength: 200, placeholder: 'Find by name, date or driver', 'aria-label': 'Find a session' });
  const show = drawn(list, (sessions, searching) => (sessions.length
    ? listing(['Session', 'Status', 'Race date', 'Rig', 'Drivers'], sessions.map(row))
    : el('p.empty', searching ? 'No session matches.' : 'No sessions here. Make one, then join a rig to it.')));
  const pages = pager(50, refresh);
  const query = () => `${pages.query()}&${new URLSearchParams({ q: search.value })}`;

  async function refresh() {
    const asked = query();
    const sessions = await get(`sessions?${asked}`);
    if (asked !== query()) return;
    show(sessions.map(({ raceSessionId, name, status, raceDate, checkin, drivers }) =>
      ({ raceSessionId, name, status, raceDate, rig: checkin && rigName(checkin) + (checkin.demo ? ' (demo)' : ''), drivers: drivers.length })), Boolean(search.value));
    pages.show(sessions.map(session => session.raceSessionId));
  }
  search.addEventListener('input', () => {
    pages.rewind();
    // A failure here is reported by the next regular refresh.
    refresh().catch(() => {});
  });
  return { node: el('div.stack', heading('Sessions', search, link('a.key.primary', '#/sessions/new', 'New session')), list, pages.node), refresh };
}
