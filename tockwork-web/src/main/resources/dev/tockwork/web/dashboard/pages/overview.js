// How the cluster is doing, and what needs a look.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { compact, count, duration, plural } from '../lib/format.js';
import { to, toSchedule } from '../lib/route.js';
import { enqueueButton } from '../ui/actions.js';
import { RUN_COLUMNS, runKey } from '../ui/jobs.js';
import { tabs } from '../ui/lists.js';
import { card, empty, heading, link, notice, table } from '../ui/widgets.js';
import { backlogChart, latenessChart, throughputChart } from './overview-charts.js';
import { typesTable } from './overview-types.js';

const WINDOWS = ['1m', '5m', '1h', '6h', '1d'];
const USUAL_WINDOW = '5m';
const MOST_WARNINGS = 5;

export async function overviewPage({ query }) {
  const [statistics, activity, limits, nodes, runs] = await Promise.all([
    get('statistics'),
    get('activity', { window: query.window ?? USUAL_WINDOW, buckets: 60 }),
    get('limits'),
    get('nodes', { limit: 200 }),
    get('runs', { limit: 8 }),
  ]);
  const { job, type, key, result, ended, took, detail } = RUN_COLUMNS;
  return [
    heading('Overview', null, tabs('window', WINDOWS.map((window) => [window, window]), USUAL_WINDOW)),
    warnings(statistics, limits, nodes.items),
    tiles(statistics, activity, nodes.items),
    h('div', { class: 'even', 'data-key': 'charts' }, throughputChart(activity), latenessChart(activity), backlogChart(statistics)),
    card('Job types', typesTable(statistics, limits) ?? empty('No jobs yet',
      'A job type appears here once a node handles it or a job of it is stored.', enqueueButton())),
    runs.items.length > 0 && card(['Latest runs', link(to('history'), 'All history')],
      table([job, type, key, result, ended, took, detail], runs.items, runKey)),
  ];
}

function tiles({ types }, { buckets, step, sampled }, nodes) {
  const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);
  const most = (key) => Math.max(0, ...types.map((type) => type[key]));
  const capped = (key) => types.some((type) => type.capped && type[key] >= 1000);
  const tile = (label, value, note, href, tone = '') =>
    h('a', { class: `card tile ${tone}`, href }, h('span', {}, label), h('strong', {}, value), h('span', {}, note));
  const [due, running, failed] = ['due', 'running', 'failed'].map((key) => sum(types, key));
  const live = nodes.filter((node) => node.live).length;
  return h('div', { class: 'tiles', 'data-key': 'tiles' },
    tile('Done', (sampled ? '≈' : '') + compact(sum(buckets, 'done')), `in the last ${duration(step * buckets.length)}`, to('history', { result: 'done' })),
    tile('Due', count(due, capped('due')), due ? `oldest for ${duration(most('oldestDue'))}` : 'nothing is waiting', to('jobs', { state: 'ready' })),
    tile('Running', count(running), running ? `longest for ${duration(most('longestRunning'))}` : 'nothing just now', to('jobs', { state: 'claimed' })),
    tile('Failed', count(failed, capped('failed')), failed ? 'to retry or discard' : 'nothing to mend', to('failures'), failed ? 'bad' : ''),
    tile('Live nodes', count(live), live ? `${nodes.length - live || 'none'} silent` : 'so nothing will run', to('nodes'), live ? '' : 'warn'));
}

function warnings({ types, schedules }, { pauses }, nodes) {
  const all = [
    ...types.filter((type) => type.due && !type.handled).map(({ type, due, capped }) =>
      ['bad', `No live node handles ${type}, which has ${plural(due, 'job', capped)} due.`, to('jobs', { type })]),
    ...schedules.filter((schedule) => schedule.failures && schedule.state === 'active').map(({ name, failures }) =>
      ['bad', `Schedule ${name} has had ${plural(failures, 'failed run')} since its last success.`, toSchedule(name)]),
    ...nodes.filter((node) => !node.live).map(({ name }) => ['warn', `Node ${name} has fallen silent.`, to('nodes')]),
    ...Object.entries(pauses).map(([type, { by }]) => ['warn', `Jobs of type ${type} were paused by ${by}.`, to('jobs', { type })]),
  ];
  return all.length > 0 && notice('warn', h('ul', { 'aria-label': 'Warnings' },
    all.slice(0, MOST_WARNINGS).map(([tone, text, href]) => h('li', { class: tone }, text, link(href, 'Show'))),
    all.length > MOST_WARNINGS && h('li', { class: 'calm' }, `And ${all.length - MOST_WARNINGS} more.`)));
}
