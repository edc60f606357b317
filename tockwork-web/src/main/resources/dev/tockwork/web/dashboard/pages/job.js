// One job, finished or not: why it is where it is, its attempts, its payload and its place in a workflow.

import { get, orNull, post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { firstLine, indent } from '../lib/format.js';
import { changed, to, toSchedule } from '../lib/route.js';
import { bulkButton } from '../ui/actions.js';
import { actionButton, dialogButton } from '../ui/dialogs.js';
import { field, fields } from '../ui/forms.js';
import { explanation, jobLink, late, progress, runKey, stateOf, titleOf, took } from '../ui/jobs.js';
import { badge, card, code, empty, facts, heading, link, linkButton, muted, name, padded, row, split, table, when, whenInFull } from '../ui/widgets.js';

export async function jobPage({ name: given, query }) {
  if (!/^\d{1,15}$/.test(given)) return unknown(given);
  const id = Number(given);
  const [job, reasons, runs, parents, dependants] = await Promise.all([
    get(`jobs/${id}`).catch(orNull),
    get(`jobs/${id}/explanation`),
    get('runs', { jobId: id, limit: 30 }),
    get(`jobs/${id}/parents`, { cursor: query.parents, limit: 25 }),
    get(`jobs/${id}/dependants`, { cursor: query.dependants, limit: 25 }),
  ]);
  const known = job ?? runs.items[0];
  if (!known) return unknown(id);
  return [
    heading(titleOf(known), [muted(`#${id}`), badge(job ? stateOf(job) : known.result)], job && actions(job)),
    explanation(reasons.items, id),
    split([
      edges('Waits for', 'parents', parents, query),
      attempts(id, job, runs),
      edges('Waiting for it', 'dependants', dependants, query),
    ], [
      card('Details', padded(details(known, job))),
      job && card('Payload', padded(job.payloadText === 'null' ? muted('None') : code(indent(job.payloadText), 'wrap'))),
    ]),
  ];
}

const unknown = (id) => [
  heading(`Job #${id}`),
  card(null, empty('There is no such job', 'It never existed, or it has finished and the history no longer holds it.', linkButton('All jobs', to('jobs')))),
];

function actions({ id, state, cancelled, managed }) {
  const remove = (verb, label) => bulkButton(verb, label, `job #${id}`, { ids: [id] });
  if (state === 'failed') {
    return [actionButton('Retry', () => post(`jobs/${id}/retry`).then(() => `Job #${id} is due again.`), 'primary'), remove('discard', 'Discard')];
  }
  const reschedule = state !== 'claimed' && !managed && dialogButton('Reschedule', {
    title: `Reschedule job #${id}`,
    content: () => fields(field('at', 'Due at', { type: 'datetime-local', hint: 'In your own time zone. Leave it empty for now.' })),
    action: ({ at }) => post(`jobs/${id}/reschedule`, at && { at: new Date(at) }).then(() => `Rescheduled job #${id}.`),
  });
  return !cancelled && [reschedule, remove('cancel', 'Cancel')];
}

function details({ type, key, schedule, dueAt }, job) {
  return facts([
    ['Progress', job && progress(job)],
    ['Type', link(to('jobs', { type }), type)],
    ['Key', key],
    ['Schedule', schedule && link(toSchedule(schedule), schedule)],
    ['Enqueued', whenInFull(job?.createdAt)],
    ['Due', whenInFull(dueAt)],
    ['Expires', whenInFull(job?.expiresAt)],
    ['Node', job?.node],
    ['Priority', job?.priority],
    ['Exclusion', job?.exclusion],
    ['Tag', job?.tag],
    ['Failures', job?.failures],
  ]);
}

function attempts(id, job, { items, next }) {
  const running = job?.node && h('li', { 'data-key': 'running' },
    row(h('strong', {}, `Attempt ${job.failures + 1}`), badge('running'), when(job.claimedAt), muted(`on ${job.node}`)));
  if (!items.length && !running) {
    // The history may have been pruned since a failure, whose text the job still has.
    return card('Attempts', padded(job.error ? code(job.error) : muted('It has not run yet.')));
  }
  return card(['Attempts', next && link(to('history', { jobId: id }), 'All of them')],
    h('ol', { class: 'attempts' }, running, items.map((run, index) => attempt(run, index === 0))));
}

function attempt(run, latest) {
  const notes = [took(run) && `took ${took(run)}`, late(run) && `started ${late(run)} late`, run.node && `on ${run.node}`];
  const detail = run.detail && (run.result === 'done' ? indent(run.detail) : run.detail);
  return h('li', { 'data-key': runKey(run) },
    row(run.startedAt && h('strong', {}, `Attempt ${run.attempt}`), badge(run.result), when(run.endedAt), muted(notes.filter(Boolean).join(' · '))),
    detail && h('details', { open: latest }, h('summary', {}, run.result === 'done' ? 'Result' : firstLine(detail)), code(detail)));
}

function edges(title, parameter, { items, next }, query) {
  const paging = row(query[parameter] && link(changed({ [parameter]: null }), 'First'), next && link(changed({ [parameter]: next }), 'More'));
  return (items.length > 0 || query[parameter]) && card([title, paging], table([
    ['Job', (edge) => jobLink(edge.id), 'tight'],
    parameter === 'parents' && ['Step', (edge) => name(edge.name)],
    ['Type', (edge) => name(edge.job && titleOf(edge.job))],
    ['State', (edge) => badge(edge.job ? stateOf(edge.job) : edge.met ? 'done' : 'finished')],
    ['On failure', (edge) => muted(edge.cancels ? 'cancel' : 'hold')],
    parameter === 'parents' && ['Result', (edge) => h('code', { class: 'muted' }, edge.result), 'fill'],
  ], items, (edge) => edge.id));
}
