import { onAir } from './air.js';
import { briefing } from './briefing.js';
import { countdown } from './countdown.js';
import { byId } from './dom.js';
import { events } from './events.js';
import { header, showLink } from './header.js';
import { map } from './map.js';
import { follow } from './stream.js';
import { tower } from './tower.js';

const views = [
  header(byId('session')), tower(byId('tower')), onAir(byId('air')), countdown(byId('countdown')), events(byId('events')), map(byId('map')),
  briefing(byId('facts')),
];

follow('commentary', state => views.forEach(render => render(state)), showLink);
