// Failed jobs, grouped by their error.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, plural } from '../lib/format.js';
import { to, toJob } from '../lib/route.js';
import { bulkButton } from '../ui/actions.js';
import { jobLink } from '../ui/jobs.js';
import { actionsColumn, card, code, empty, heading, link, muted, name, table } from '../ui/widgets.js';

const filterOf = ({ type, error }) => ({ state: 'failed', type, error });

export async function failuresPage() {
  const { items } = await get('failures');
  if (!items.length) {
    return [heading('Failures'), card(null, empty('Nothing has failed', [
      'A job is kept here once it has used up its retries. Single failed attempts are in the ', link(to('history', { result: 'failed' }), 'history'), '.']))];
  }
  const total = plural(items.reduce((sum, group) => sum + group.count, 0), 'job', items.some((group) => group.capped));
  return [
    heading('Failures', muted(`${total} in ${plural(items.length, 'group')}`),
      bulkButton('retry', 'Retry everything', 'every failed job', { filter: { state: 'failed' } })),
    card(null, table([
      ['Jobs', (group) => h('a', { href: group.error ? to('jobs', filterOf(group)) : toJob(group.newest.id) }, h('strong', {}, count(group.count, group.capped))), 'number tight'],
      ['Type', (group) => name(group.type), 'tight'],
      ['Error', (group) => h('details', {}, h('summary', { class: 'toned bad' }, group.error || 'No message'), code(group.newest.error)), 'fill whole'],
      ['Latest', (group) => jobLink(group.newest.id), 'tight'],
      actionsColumn(actions),
    ], items, (group) => JSON.stringify(filterOf(group)))),
  ];
}

function actions(group) {
  const what = `${plural(group.count, 'job', group.capped)} of type ${group.type} with this error`;
  const choice = { filter: filterOf(group) };
  return [bulkButton('retry', 'Retry', what, choice), bulkButton('discard', 'Discard', what, choice)];
}
