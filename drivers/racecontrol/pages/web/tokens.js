import { call, get } from './api.js';
import { choice, line } from './controls.js';
import { drawn, el, fill } from './dom.js';
import { record } from './groups.js';
import { confirmed, copyable, heading, key, listing, panel } from './parts.js';
import { date } from './words.js';

export function tokensPage({ user }) {
  const [list, made] = [el('section.panel.tokens.reading'), el('div.stack.made')];
  const name = line('Who or what it is for', { required: true, placeholder: 'Broadcast PC' });
  const role = choice('Role', [['RaceDirector', 'Race director'], ['Admin', 'Admin'], ['Steward', 'Steward']]);
  const submit = el('button.key.primary.submit', 'Make a token');
  const wanted = record('Token', { name, role }, el('form.stack', el('div.fields', name.node, role.node), el('div.bar',
    el('p.hint.fill', 'A race director runs sessions and rigs. An admin also changes the centre, the library and the tokens. A steward only rules on results.'), submit)));

  const revokeKey = token => key('revoke', 'Revoke', async () => {
    const loss = token.id === user.userId ? 'You are signed in with it, and will be signed out.' : 'Whoever uses it loses access at once.';
    if (!await confirmed(`Revoke “${token.name}”? ${loss}`, 'Revoke')) return;
    await call('DELETE', `tokens/${token.id}`);
    await refresh();
  });
  const show = drawn(list, tokens => listing(['Token', 'Role', 'Created', ''], tokens.map(token => [
    [el('b', token.name), token.id === user.userId && el('.dim', ' (yours)')],
    el('.whole', role.describe(token.role)), el('time.dim', date(token.createdAt)), revokeKey(token),
  ])));
  const refresh = async () => show(await get('tokens'));

  wanted.node.addEventListener('submit', async event => {
    event.preventDefault();
    submit.disabled = true;
    try {
      const token = await call('POST', 'tokens', wanted.get());
      fill(made, el('p.warning', `Copy the token for “${token.name}” now. It is shown only this once.`), copyable(token.token));
      wanted.node.reset();
    } catch (error) {
      fill(made, el('p.warning', error.message));
    }
    submit.disabled = false;
    // A failure here is reported by the next regular refresh.
    await refresh().catch(() => {});
  });
  return { node: el('div.stack', heading('Tokens'), panel('New token', wanted.node, made), list), refresh };
}
