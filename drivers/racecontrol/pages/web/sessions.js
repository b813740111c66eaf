import { get } from './api.js';
import { attrs, drawn, el } from './dom.js';
import { heading, link, listing, pager } from './parts.js';
import { date } from './words.js';

export const isOver = session => Boolean(session.closed);

export const rigName = checkin => checkin.displayName || checkin.directorId;

// tally says that a session is live while a rig directs it.
export function tally(session) {
  const state = session.checkin && !isOver(session) ? 'live' : session.status;
  return attrs(el('.tally', state), { 'data-state': state });
}

export function sessionsPage() {
  const list = el('section.panel.reading');
  const show = drawn(list, sessions => (sessions.length
    ? listing(['Session', 'Status', 'Rig', 'Drivers', 'Created'], sessions.map(s => [
      link('a', `#/sessions/${s.raceSessionId}`, s.name), tally(s), el('.rig', s.checkin), String(s.drivers), el('time.dim', date(s.createdAt)),
    ]))
    : el('p.empty', 'No sessions here. Make one, then join a rig to it.')));
  const pages = pager(50, refresh);

  async function refresh() {
    const query = pages.query();
    const sessions = await get(`sessions?${query}`);
    if (query !== pages.query()) return;
    show(sessions.map(({ raceSessionId, name, status, createdAt, checkin, drivers }) =>
      ({ raceSessionId, name, status, createdAt, checkin: checkin && rigName(checkin), drivers: drivers.length })));
    pages.show(sessions.map(session => session.raceSessionId));
  }
  return { node: el('div.stack', heading('Sessions', link('a.key.primary', '#/sessions/new', 'New session')), list, pages.node), refresh };
}
