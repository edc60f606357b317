// The jobs that have not finished.

import { page } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { plural } from '../lib/format.js';
import { refresh } from '../lib/live.js';
import { to } from '../lib/route.js';
import { isOperator } from '../lib/session.js';
import { bulkButton, enqueueButton } from '../ui/actions.js';
import { errorLine, jobLink, keyOrSchedule, progress, stateOf } from '../ui/jobs.js';
import { isSet, listCard, narrowed, pick, search, tabs, toolbar } from '../ui/lists.js';
import { badge, code, empty, heading, link, muted, name, table, when } from '../ui/widgets.js';

const STATES = [['', 'All'], ['ready', 'Ready'], ['claimed', 'Running'], ['waiting', 'Waiting'], ['blocked', 'Blocked'], ['failed', 'Failed']];

export async function jobsPage({ query }, state) {
  const filter = pick(query, 'state', 'type', 'key', 'schedule', 'error', 'search');
  const chosen = (state.chosen ??= new Set());
  // The rows stand still from the first tick of a box until the choice has been used or dropped.
  if (!chosen.size) state.jobs = await page('jobs', { ...filter, cursor: query.cursor });
  const { items } = state.jobs;

  const tick = (label, ids) => h('input', {
    type: 'checkbox',
    'aria-label': label,
    checked: ids.every((id) => chosen.has(id)),
    onchange({ target }) {
      ids.forEach((id) => (target.checked ? chosen.add(id) : chosen.delete(id)));
      refresh();
    },
  });
  const columns = [
    isOperator() && [tick('Choose all', items.map((job) => job.id)), (job) => tick(`Choose job ${job.id}`, [job.id]), 'tight'],
    ['Job', (job) => jobLink(job.id), 'tight'],
    ['Type', (job) => name(job.type)],
    ['Key or schedule', keyOrSchedule],
    ['State', (job) => badge(stateOf(job))],
    ['Due', (job) => when(job.dueAt)],
    ['Progress, error or payload', detail, 'fill'],
  ];
  return [
    heading('Jobs', null, enqueueButton('primary')),
    toolbar(
      [search('search', 'Search id, key, payload or error'), tabs('state', STATES), narrowed('type', 'key', 'schedule', 'error')],
      chosen.size ? forChosen(items, chosen) : items.length > 0 && forMatching(filter)),
    listCard(state.jobs, isSet(filter), (jobs) => table(columns, jobs, (job) => job.id), nothingYet()),
  ];
}

function detail(job) {
  return progress(job) || (job.error ? errorLine(job.error) : h('code', { class: 'muted' }, job.payload === 'null' ? '' : job.payload));
}

function forChosen(jobs, chosen) {
  const action = (verb, label, failed) => {
    const ids = jobs.filter((job) => chosen.has(job.id) && (job.state === 'failed') === failed).map((job) => job.id);
    return ids.length > 0 && bulkButton(verb, `${label} ${ids.length}`, plural(ids.length, 'job'), { ids }, () => chosen.clear());
  };
  return [muted(`${chosen.size} chosen`), action('retry', 'Retry', true), action('discard', 'Discard', true), action('cancel', 'Cancel', false)];
}

function forMatching(filter) {
  const what = `every job with ${Object.entries(filter).map(([key, value]) => `${key} “${value}”`).join(' and ')}, on all pages`;
  if (filter.state === 'failed') return [bulkButton('retry', 'Retry all', what, { filter }), bulkButton('discard', 'Discard all', what, { filter })];
  return isSet(filter) && bulkButton('cancel', 'Cancel all', what, { filter });
}

function nothingYet() {
  const example = `curl ${new URL('api/jobs', location.href)} \\\n  -H "Authorization: Bearer $TOKEN" \\\n  -d '{"type": "send-invoice", "payload": {"id": 42}}'`;
  return empty('No jobs are waiting', ['Those that have finished are in the ', link(to('history'), 'history'), '. Any program can add one:'], code(example));
}
