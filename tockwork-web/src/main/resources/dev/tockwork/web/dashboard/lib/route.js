// Where the user is. Everything that picks what a page shows is in the address, so it can be shared and gone back to.

import { withQuery } from './api.js';

export function current() {
  const [path, query] = location.hash.replace(/^#\/?/, '').split(/\?(.*)/);
  const [section, name, action] = path.split('/');
  return { path, section, name: name && decode(name), action, query: Object.fromEntries(new URLSearchParams(query)) };
}

function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export const to = (section, query) => withQuery(`#/${section}`, query);

export const toJob = (id) => to(`jobs/${id}`);

export const toSchedule = (name, rest = '') => to(`schedules/${encodeURIComponent(name)}${rest}`);

/** This page with some of its query changed, and back on the first page of its list. */
export function changed(changes) {
  const { path, query } = current();
  return to(path, { ...query, cursor: null, ...changes });
}
