// Who is signed in.

import { get, send } from './api.js';

export let user = null;

export const isOperator = () => user?.role === 'operator';

export async function resume() {
  user = await get('session');
}

/** The token is sent once, for a cookie that scripts cannot read, and is kept nowhere. */
export async function signIn(token) {
  await send('POST', 'session', undefined, { Authorization: `Bearer ${token.trim().replace(/[^!-~]/g, '?')}` });
  await resume();
}

export async function signOut() {
  await send('DELETE', 'session');
  location.reload();
}
