import { onAir } from './air.js';
import { actions, controls } from './controls.js';
import { byId } from './dom.js';
import { events } from './events.js';
import { header, showLink } from './header.js';
import { health } from './health.js';
import { library } from './library.js';
import { map } from './map.js';
import { scorecard } from './scorecard.js';
import { stories } from './stories.js';
import { address, follow } from './stream.js';
import { timeline } from './timeline.js';
import { tower } from './tower.js';

const storyList = stories(byId('stories'), actions.story);
const dialog = library(actions.fire);
const views = [
  header(byId('session')), health(byId('lamps'), byId('problems')), tower(byId('tower'), actions), onAir(byId('air')),
  map(byId('map'), actions.take), storyList.render, events(byId('events'), actions.story), timeline(byId('timeline')),
  scorecard(byId('scorecard')), controls(storyList, dialog),
];

follow('desk', (state, changes) => {
  for (const render of views) render(state, changes);
  if (changes.library) dialog.render(state);
}, showLink);

const links = await (await fetch(address('api/links'))).json();
byId('commentary-link').href = links.commentary;
byId('overlay-link').href = links.overlay;
if (links.setup) Object.assign(byId('setup-link'), { href: links.setup, hidden: false });
