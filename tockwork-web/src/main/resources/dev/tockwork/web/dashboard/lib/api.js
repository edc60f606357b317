// Calls the REST API.

import { setServerTime } from './format.js';

const PATIENCE_MILLIS = 30_000;

/** The CSRF headers that the server has asked to get back. */
const echoes = new Map();

export class ApiError extends Error {
  constructor(message, status, pointer, wantsToken) {
    super(message);
    Object.assign(this, { status, pointer, wantsToken });
  }
}

export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined && value !== '');
  return given.length ? `${path}${path.includes('?') ? '&' : '?'}${new URLSearchParams(given)}` : path;
}

/** The path of a thing whose name may hold any character. */
export const named = (kind, name, rest = '') => withQuery(`${kind}/-${rest}`, { name });

/** A body may be JSON text already. */
export async function send(method, path, body, headers = {}) {
  const response = await fetch(`api/${path}`, {
    method,
    headers: { ...Object.fromEntries(echoes), ...(body && { 'Content-Type': 'application/json' }), ...headers },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
    redirect: 'manual',
    signal: method === 'GET' ? AbortSignal.timeout(PATIENCE_MILLIS) : null,
  }).catch(() => {
    throw new ApiError('The server cannot be reached.');
  });
  if (response.type === 'opaqueredirect') throw new ApiError('Sign in to the application again.', 401);
  response.headers.get('Tockwork-Echo')?.split(', ').forEach((pair) => echoes.set(...pair.split(' ')));
  setServerTime(Date.parse(response.headers.get('Date')));
  const json = await response.json().catch(() => null);
  if (response.ok && json) return json;
  const detail = json?.detail ?? `The server answered with status ${response.status}.`;
  throw new ApiError(detail, response.status, json?.pointer, response.headers.get('WWW-Authenticate') === 'Bearer');
}

export const get = (path, query) => send('GET', withQuery(path, query));

export const post = (path, body) => send('POST', path, body);

export function orNull(error) {
  if (error.status === 404) return null;
  throw error;
}

/** A search may find nothing in one stretch of rows, so this looks at a few more before it gives up for now. */
export async function page(path, query) {
  let found = await get(path, query);
  for (let more = 4; more && !found.items.length && found.next; more--) {
    found = await get(path, { ...query, cursor: found.next });
  }
  return found;
}

/** The body's JSON, with a payload exactly as it was typed: parsing it here would round its long numbers. */
export function withPayload(body, text) {
  if (!text?.trim()) return JSON.stringify(body);
  try {
    JSON.parse(text);
  } catch (error) {
    throw new ApiError(`The payload is not JSON: ${error.message}`, 400, '/payload');
  }
  return JSON.stringify({ ...body, payload: 0 }).replace(/0}$/, () => `${text}}`);
}
