// The server's API, called with the token of whoever signed in. A host's own user has none.
import { sentence } from './words.js';

// base is where the handler is mounted, with a final slash.
export const base = new URL('..', import.meta.url);

// Two servers may share an origin, and so its storage.
const tokenKey = `token ${base.pathname}`;

export const token = () => sessionStorage.getItem(tokenKey) ?? localStorage.getItem(tokenKey);

export function forgetToken() {
  sessionStorage.removeItem(tokenKey);
  localStorage.removeItem(tokenKey);
}

export function keepToken(secret, forGood) {
  forgetToken();
  (forGood ? localStorage : sessionStorage).setItem(tokenKey, secret);
}

// A Refusal is a call that failed. Its status is 0 when the server did not answer.
export class Refusal extends Error {
  constructor(status, message) {
    super(sentence(message));
    this.status = status;
  }
}

// requestName makes a name for the option `once`. crypto.randomUUID is missing on a plain http address.
export const requestName = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

// request returns the body of the answer as text. A body that is a file is sent as it is.
// Requests that share a name in `once` make one thing between them, so one whose answer was lost can be repeated.
export async function request(method, path, body, { withinSec = 20, secret = token(), once } = {}) {
  let response, answer;
  try {
    response = await fetch(new URL(`api/${path}`, base), {
      method,
      headers: { ...(secret && { Authorization: `Bearer ${secret}` }), 'Content-Type': 'application/json', ...(once && { 'Idempotency-Key': once }) },
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(withinSec * 1000),
    });
    answer = await response.text();
  } catch {
    throw new Refusal(0, 'the server did not answer; try again when it is back');
  }
  if (response.ok) return answer;
  // A proxy's own refusals are not JSON.
  const ours = response.headers.get('Content-Type') === 'application/json';
  throw new Refusal(response.status, (ours && JSON.parse(answer).error) || `the server answered ${response.status}`);
}

export const call = async (...args) => JSON.parse((await request(...args)) || 'null');

export const get = path => call('GET', path);
