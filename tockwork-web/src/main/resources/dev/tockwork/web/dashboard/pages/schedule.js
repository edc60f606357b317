// One schedule: why it is or is not running, its runs, its coming firings and its policies.

import { get, named, orNull, post, send } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, indent, plural, words } from '../lib/format.js';
import { to, toSchedule } from '../lib/route.js';
import { isOperator } from '../lib/session.js';
import { pauseButton, runNowButton } from '../ui/actions.js';
import { dialogButton, explaining } from '../ui/dialogs.js';
import { field, fields } from '../ui/forms.js';
import { RUN_COLUMNS, explanation, runKey } from '../ui/jobs.js';
import { firingList } from '../ui/timeline.js';
import { badge, card, chips, code, empty, facts, heading, link, linkButton, muted, padded, split, table, whenInFull } from '../ui/widgets.js';

export const noSchedule = (name) => [heading(name), card(null, empty('There is no such schedule', null, linkButton('All schedules', to('schedules'))))];

export async function schedulePage({ name }) {
  const [schedule, reasons, runs, preview] = await Promise.all([
    get(named('schedules', name)).catch(orNull),
    get(named('schedules', name, '/explanation')),
    get('runs', { schedule: name, limit: 15 }),
    get(named('schedules', name, '/preview'), { count: 6 }).catch((error) => ({ firings: [], error })),
  ]);
  if (!schedule) return noSchedule(name);
  const { job, result, ended, took, late, detail } = RUN_COLUMNS;
  return [
    heading(name, badge(schedule.state), actions(schedule)),
    explanation(reasons.items),
    split(
      card(['Runs', link(to('history', { schedule: name }), 'All history')], runs.items.length
        ? table([job, result, ended, took, late, detail], runs.items, runKey)
        : empty('It has not run yet', 'Runs are listed here, and so are skipped firings, with the reason.')),
      [
        card(schedule.state === 'active' ? 'Coming firings' : 'Firings, if it were active', padded(
          h('p', { class: 'lead' }, schedule.description),
          preview.firings.length ? firingList(preview.firings, schedule.definition.zone) : muted(preview.error?.message ?? 'None is left.'))),
        card('Details', padded(details(schedule))),
        schedule.payloadText !== 'null' && card('Payload', padded(code(indent(schedule.payloadText), 'wrap'))),
      ]),
  ];
}

function details({ type, group, firings, failures, lastSuccessAt, declared, locked, definition }) {
  const { cron, dialect, rrule, missed, missedLimit = '1m', overlap, excluding, moveExcluded, maxFirings } = definition;
  return facts([
    ['Job type', link(to('jobs', { type }), type)],
    ['Group', group && link(to('schedules', { group }), group)],
    ['Cron', cron && [h('code', {}, cron), muted(` · ${dialect}`)]],
    ['Rule', rrule && h('code', {}, rrule)],
    ['Last success', whenInFull(lastSuccessAt) || 'None yet'],
    ['Failed since', failures && plural(failures, 'run')],
    ['Firings', count(firings) + (maxFirings ? ` of ${count(maxFirings)}` : '')],
    ['If missed', [words(missed), muted(missed === 'run-all' ? ` · from the last ${missedLimit}` : ` · when over ${missedLimit} late`)]],
    ['If still running', words(overlap)],
    [moveExcluded ? 'Moved off' : 'Not on', excluding.length && chips(excluding)],
    ['Start', whenInFull(definition.start)],
    ['End', whenInFull(definition.end)],
    ['Jitter', definition.jitter],
    ['Priority', definition.priority],
    ['Exclusion', definition.exclusion],
    ['Tag', definition.tag],
    ['Source', declared ? 'Declared in code or a jobs file' : 'Stored at run time'],
    ['Locked', locked],
  ]);
}

function actions({ name, state, declared, locked }) {
  return [
    runNowButton(name),
    state !== 'finished' && pauseButton('schedules', name, state === 'paused'),
    dialogButton('Backfill', {
      title: `Backfill ${name}`,
      content: () => [
        explaining('Adds a run for each past firing in this range, which is in your own time zone.')(),
        fields(field('from', 'From', { type: 'datetime-local', required: true }), field('to', 'Up to', { type: 'datetime-local', required: true })),
      ],
      async action(range) {
        const { items } = await post(named('schedules', name, '/backfill'), { from: new Date(range.from), to: new Date(range.to) });
        return `Added ${plural(items.filter(({ status }) => status === 'created').length, 'run')}.`;
      },
    }),
    !locked && isOperator() && linkButton('Edit', toSchedule(name, '/edit')),
    !locked && dialogButton('Delete', {
      title: `Delete ${name}?`,
      content: explaining(declared
        ? 'While a node declares it, it will be created again within 30 seconds. To stop it, pause it instead.'
        : 'Its pending firings go with it. A run in progress is left to end.'),
      kind: 'danger',
      async action() {
        await send('DELETE', named('schedules', name));
        location.hash = to('schedules');
        return `Deleted ${name}.`;
      },
    }),
  ];
}
