import { setClock } from './call.js';
import { byId } from './dom.js';
import { evening } from './evening.js';
import { showLink } from './header.js';
import { follow } from './stream.js';

const views = [setClock, evening(byId('evening'), false)];

follow('stewards', (state, changes) => views.forEach(render => render(state, changes)), showLink);
