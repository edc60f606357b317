// How jobs, runs and explanations look, wherever they are shown.

import { h } from '../lib/dom.js';
import { absolute, between, duration, firstLine, now } from '../lib/format.js';
import { toJob, toSchedule } from '../lib/route.js';
import { badge, dash, link, muted, name, notice, when } from './widgets.js';

const REASONS = {
  good: ['finished'],
  busy: ['running', 'queued'],
  calm: ['not-yet-due', 'not-found', 'disabled'],
  bad: ['failed', 'parent-failed', 'no-handler', 'no-node-with-tag', 'node-silent', 'stalled'],
};

/** Finer than the stored state: a ready job is due, scheduled or retrying. */
export function stateOf(job) {
  if (job.cancelled) return 'cancelling';
  if (job.state === 'claimed') return 'running';
  if (job.state !== 'ready') return job.state;
  if (Date.parse(job.dueAt) <= now()) return 'due';
  return job.failures ? 'retrying' : 'scheduled';
}

export const isQuartz = (type) => type.startsWith('quartz:');

/** A Quartz firing goes by the keys of its job and trigger, less the mark that tells it from their other firings. */
const ownKey = ({ type, key }) => (isQuartz(type) ? key?.replace(/ #[0-9a-z]+$/, '') : null);

export const titleOf = (jobOrRun) => ownKey(jobOrRun) ?? jobOrRun.type;

export function keyOrSchedule(jobOrRun) {
  const { schedule, key } = jobOrRun;
  if (ownKey(jobOrRun)) return name(ownKey(jobOrRun));
  return schedule ? link(toSchedule(schedule), name(schedule)) : muted(name(key));
}

export const jobLink = (id) => (id ? link(toJob(id), `#${id}`) : dash());

export function progress({ progress: fraction, progressNote }) {
  return fraction !== null && [h('progress', { value: fraction, max: 1 }), ` ${Math.round(fraction * 100)}% `, muted(progressNote)];
}

export const errorLine = (text) => h('span', { class: 'toned bad', title: firstLine(text) }, firstLine(text));

const elapsed = (from, to) => (between(from, to) ? duration(between(from, to)) : '<1ms');

export const took = (run) => run.startedAt && elapsed(run.startedAt, run.endedAt);

export const late = (run) => run.startedAt && elapsed(run.dueAt, run.startedAt);

export const RUN_COLUMNS = {
  job: ['Job', (run) => jobLink(run.jobId), 'tight'],
  type: ['Type', (run) => name(run.type)],
  key: ['Key or schedule', keyOrSchedule],
  result: ['Result', (run) => badge(run.result)],
  ended: ['Ended', (run) => when(run.endedAt)],
  took: ['Took', (run) => took(run) ?? dash(), 'number'],
  late: ['Late', (run) => late(run) ?? dash(), 'number'],
  node: ['Node', (run) => muted(name(run.node))],
  detail: ['Detail', (run) => (run.result === 'failed' ? errorLine(run.detail) : muted(firstLine(run.detail))), 'fill'],
};

export const runKey = (run) => `${run.jobId} ${run.endedAt}`;

/** Says why something is, or is not, running. Times in the text are put in the reader's zone. */
export function explanation(reasons, ownJobId) {
  const toneOf = ({ kind }) => Object.keys(REASONS).find((tone) => REASONS[tone].includes(kind)) ?? 'warn';
  const local = (text) => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => absolute(time));
  return notice(toneOf(reasons[0]), h('ul', { 'aria-label': 'Explanation' }, reasons.map((reason) =>
    h('li', { class: toneOf(reason) }, local(reason.text),
      reason.jobId && reason.jobId !== ownJobId && link(toJob(reason.jobId), `Open job #${reason.jobId}`)))));
}
