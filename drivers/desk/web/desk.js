import { onAir } from './air.js';
import { setClock } from './call.js';
import { actions, controls } from './controls.js';
import { byId } from './dom.js';
import { evening } from './evening.js';
import { events } from './events.js';
import { header, showLink } from './header.js';
import { health } from './health.js';
import { map } from './map.js';
import { picker } from './picker.js';
import { preview } from './preview.js';
import { scorecard } from './scorecard.js';
import { stories } from './stories.js';
import { address, follow } from './stream.js';
import { switches } from './switches.js';
import { timeline } from './timeline.js';
import { tower } from './tower.js';

const storyList = stories(byId('stories'), actions.story);
byId('show-evening').onclick = () => byId('stewarding').showModal();
const views = [
  evening(byId('evening'), true),
  setClock, header(byId('session')), health(byId('lamps'), byId('problems')), tower(byId('tower'), actions), onAir(byId('air')),
  map(byId('map'), actions.take), storyList.render, events(byId('events'), actions.story), timeline(byId('timeline')),
  scorecard(byId('scorecard')), picker(byId('library'), byId('browse'), actions.fire), picker(byId('cameras'), byId('aim'), actions.camera),
  switches(), controls(storyList),
];

follow('desk', (state, changes) => views.forEach(render => render(state, changes)), showLink);
preview();

const links = await (await fetch(address('api/links'))).json();
for (const page of ['commentary', 'monitor', 'overlay', 'setup', 'stewards']) {
  if (links[page]) Object.assign(byId(`${page}-link`), { href: links[page], hidden: false });
}
