// Signs in, shows the page that the address names, and keeps it fresh.
//
// A page is a function of the site and the rest of the address. It gives a node,
// and may give refresh, which reads the server again, and unsaved.
import { Refusal, forgetToken, get, token } from './api.js';
import { centrePage } from './centre.js';
import { attrs, byId, el, fill } from './dom.js';
import { hostHasUsers } from './host.js'; // The server writes this one.
import { libraryPage } from './library.js';
import { confirmed, link, panel, tabs } from './parts.js';
import { stewardsPage } from './results.js';
import { sessionPage } from './session.js';
import { sessionsPage } from './sessions.js';
import { newSessionPage } from './setup.js';
import { signIn } from './signin.js';
import { tokensPage } from './tokens.js';
import { claimDrafts, countDrafts, forgetDrafts } from './unsaved.js';
import { count } from './words.js';

const refreshMs = 2000;
const [header, main] = [document.querySelector('header'), document.querySelector('main')];

// visit is replaced at each change of address, which is how slow work learns that it is out of date.
let visit;

function pageAt([section, ...rest]) {
  if (section === 'centre') return site => centrePage(site, ...rest);
  if (section === 'library') return libraryPage;
  if (section === 'tokens') return tokensPage;
  if (rest[0] === 'new') return newSessionPage;
  return rest[0] ? site => sessionPage(site, ...rest) : sessionsPage;
}

function showHeader({ user, admin, directs }, section) {
  const sections = [['#/sessions', 'Sessions'], ...(directs ? [['#/centre', 'Centre'], ['#/library', 'Library']] : []), ...(admin ? [['#/tokens', 'Tokens']] : [])];
  fill(byId('sections'), tabs(sections, `#/${section || 'sessions'}`));
  byId('who').textContent = `${user.center.name} · ${user.displayName}`;
  header.hidden = false;
}

async function open(mine) {
  const user = await get('auth/user');
  const directs = user.roles.includes('RaceDirector');
  const [centre, features] = directs ? await Promise.all([get('center'), get('features')]) : [];
  const site = { user, centre, features, directs, admin: user.roles.includes('Admin') };
  const address = location.hash.split('/').slice(1);
  if (visit !== mine) return;
  claimDrafts(user.userId);
  showHeader(site, address[0]);
  const page = directs ? await pageAt(address)(site) : stewardsPage(site, address[0] === 'sessions' && address[1]);
  await page.refresh?.();
  if (visit !== mine) return;
  mine.page = page;
  fill(main, page.node);
  main.inert = false;
  scrollTo(0, 0);
  document.title = `${main.querySelector('h1').textContent} · Race Control`;
}

function showLink(lost) {
  byId('lost').hidden = !lost;
  attrs(document.body, { 'data-link': lost && 'lost' });
}

async function askForToken(reason) {
  visit = undefined;
  forgetToken();
  showLink(false);
  header.hidden = true;
  fill(main);
  await signIn(reason);
  go();
}

async function keepFresh(mine) {
  if (visit !== mine) return;
  let failure;
  try {
    if (!mine.page) await open(mine);
    else if (!document.hidden) await mine.page.refresh?.();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    failure = error;
  }
  if (visit !== mine) return;
  showLink(failure && (failure.status === 0 || failure.status >= 500));
  if (failure?.status === 401) return askForToken(token() ? failure.message : '');
  if (failure?.status === 403 || failure?.status === 404 || failure?.status === 400) {
    const refusal = panel('', el('p.warning', failure.message), link('a', '#/sessions', 'Go to the sessions'));
    // What was typed stays in sight, to be copied.
    fill(main, el('div.stack', refusal, mine.page?.unsaved?.() && mine.page.node));
    main.inert = header.hidden = false;
    return;
  }
  setTimeout(keepFresh, refreshMs, mine);
}

function go() {
  if (!token() && !hostHasUsers) return askForToken('');
  byId('sign-out').hidden = !token();
  // The last page stays in sight until the next is ready, but takes no more edits.
  main.inert = true;
  return keepFresh(visit = {});
}

history.scrollRestoration = 'manual';
addEventListener('hashchange', go);
addEventListener('beforeunload', event => { if (countDrafts()) event.preventDefault(); });
byId('sign-out').addEventListener('click', async () => {
  if (countDrafts() && !await confirmed(`There are unsaved changes on ${count(countDrafts(), 'page')}. Sign out and lose them?`, 'Sign out')) return;
  forgetDrafts();
  askForToken('');
});
go();
