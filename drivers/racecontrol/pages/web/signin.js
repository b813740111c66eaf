import { call, keepToken } from './api.js';
import { byId } from './dom.js';

// signIn shows the form until a token is accepted.
export function signIn(reason) {
  const [form, field, refusal] = [byId('sign-in'), byId('token'), byId('refusal')];
  refusal.textContent = reason;
  form.hidden = false;
  field.focus();
  return new Promise(resolve => {
    form.onsubmit = async event => {
      event.preventDefault();
      const secret = field.value.trim();
      try {
        if (!/^[ -~]+$/.test(secret)) throw new Error('That has characters that no token has; copy it again.');
        await call('GET', 'auth/user', undefined, { secret });
      } catch (error) {
        refusal.textContent = error.message;
        return;
      }
      keepToken(secret, byId('remember').checked);
      form.reset();
      form.hidden = true;
      resolve();
    };
  });
}
