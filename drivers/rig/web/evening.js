// The league's scoring, the evening so far and its standings.
import { byId, text } from '../../web/dom.js';
import { all, fill, take } from './fields.js';
import { act, address, save, tell } from './link.js';

for (const field of all('#points, #races, [data-scoring]')) {
  field.addEventListener('change', () => {
    // A number field gives no text for what it cannot read, which would remove the setting.
    if (field.validity.badInput) tell(field, 'That is not a number.', true);
    else save(field, { [field.dataset.scoring ?? field.id]: take(field) });
  });
}
byId('standings-link').href = address('standings');
byId('new-evening').addEventListener('click', ({ target }) => {
  if (confirm('Forget this evening’s results and rulings? To carry its points on, choose its standings as the entry list.')) act(target, 'evening');
});

export function showEvening({ config: { league = {} }, evening: { sessions, date, file } }) {
  fill(byId('points'), league.points?.join(', '));
  fill(byId('races'), Object.entries(league.races ?? {}).map(([name, table]) => `${name}: ${table?.join(', ') || 0}`).join('\n'));
  for (const field of all('[data-scoring]')) fill(field, league[field.dataset.scoring]);
  byId('evening').hidden = !sessions && !date;
  byId('new-evening').hidden = !sessions;
  byId('standings').hidden = !date;
  text(byId('sessions'), sessions && `This evening so far: ${sessions.join(', ')}.`);
  text(byId('standings-link'), `Download the standings after ${date}.`);
  text(byId('standings-file'), file);
}
