// A schedule's recent outcomes and coming firings, each small enough for a table's cell.

import { h, svg } from '../lib/dom.js';
import { absolute, duration, now, plural, relative, words } from '../lib/format.js';
import { toJob } from '../lib/route.js';
import { toneOf } from './widgets.js';

export const RECENT = 12;
export const COMING = 60;

/** Oldest first. The marks are not tab stops, since the schedule's page lists the same runs. */
export function outcomes(runs) {
  const label = runs.length ? `Latest runs: ${runs.map(({ result }) => result).join(', ')}` : 'No runs yet';
  return h('span', { class: 'outcomes', role: 'img', 'aria-label': label },
    Array.from({ length: RECENT - runs.length }, () => h('span', { class: 'none' })),
    runs.map(({ jobId, result, endedAt }) =>
      h('a', { class: toneOf(result), href: jobId && toJob(jobId), tabindex: -1, title: `${words(result)} ${relative(endedAt)}` })));
}

export const timelineAxis = (seconds) => h('span', { class: 'axis' }, ['now', `+${duration(seconds / 2)}`, `+${duration(seconds)}`].map((text) => h('span', {}, text)));

/** A mark for each firing in the coming seconds. Where there are more than were asked for, a band stands for the rest. */
export function timeline(firings, seconds) {
  const x = (time) => Math.max(0, ((Date.parse(time) - now()) / 1000 / seconds) * 100);
  const shown = firings.filter((time) => x(time) <= 100);
  const more = shown.length === COMING;
  const label = `${plural(shown.length, 'firing', more)} in the next ${duration(seconds)}`;
  return svg('svg', { viewBox: '0 0 100 18', preserveAspectRatio: 'none', role: 'img', 'aria-label': label },
    svg('title', {}, label),
    svg('path', { class: 'grid', d: 'M0 9H100M0 5v8M25 7v4M50 5v8M75 7v4M100 5v8' }),
    more && svg('rect', { class: 'more', x: x(shown.at(-1)), y: 4, width: 100 - x(shown.at(-1)), height: 10 }),
    shown.map((time) => svg('path', { class: 'firing', d: `M${x(time)} 4v10` }, svg('title', {}, absolute(time)))));
}

export function firingList(firings, zone) {
  return h('ol', { class: 'firings' }, firings.map((time) =>
    h('li', {}, h('time', { datetime: time }, absolute(time, zone)), h('span', { class: 'muted' }, relative(time)))));
}
