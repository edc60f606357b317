// The buttons that more than one page has.

import { named, post, send, withPayload } from '../lib/api.js';
import { plural } from '../lib/format.js';
import { toJob } from '../lib/route.js';
import { actionButton, dialogButton, explaining } from './dialogs.js';
import { field, fields } from './forms.js';

const BULK = {
  retry: ['Retry', 'Retried', 'A failed job becomes due now, with all its retries back.', ''],
  cancel: ['Cancel', 'Cancelled', 'A cancelled job does not run, or is stopped if it is running. Jobs that wait for it are cancelled too.', 'danger'],
  discard: ['Discard', 'Discarded', 'A discarded job is removed for good. Jobs that wait for it are cancelled.', 'danger'],
};

/** `choice` is the body for the API, and `what` says the same in words. */
export function bulkButton(verb, label, what, choice, afterwards) {
  const [present, past, consequence, kind] = BULK[verb];
  return dialogButton(label, {
    title: `${present} ${what}?`,
    content: explaining(consequence),
    confirm: `${present} ${choice.ids?.length === 1 ? 'it' : 'them'}`,
    kind,
    async action() {
      const { changed, results } = await post(`jobs/${verb}`, choice);
      const left = Object.values(results).reduce((a, b) => a + b, 0) - changed;
      afterwards?.();
      const others = left ? ` ${left} could not be: finished, in another state, or with a key that is taken.` : '';
      return `${past} ${plural(changed, 'job')}.${others}`;
    },
  });
}

export const payloadField = (value) => field('payload', 'Payload', { rows: 4, value, placeholder: 'JSON, or empty for none' });

export function enqueueButton(kind) {
  return dialogButton('Enqueue a job', {
    title: 'Enqueue a job',
    confirm: 'Enqueue',
    kind,
    content: () => fields(
      field('type', 'Type', { required: true }),
      field('key', 'Key', { placeholder: 'optional' }),
      field('after', 'Delay', { placeholder: 'none, or such as 10m' }),
      field('priority', 'Priority', { placeholder: '0' }),
      payloadField()),
    async action({ payload, ...job }) {
      const { id, status } = await post('jobs', withPayload(job, payload));
      location.hash = toJob(id);
      return status === 'created' ? `Enqueued job #${id}.` : `Job #${id} has that key already, so nothing was stored.`;
    },
  });
}

/** Pauses or resumes a schedule or a job type. */
export function pauseButton(kind, name, paused) {
  const [label, verb, past] = paused ? ['Resume', '/resume', 'Resumed'] : ['Pause', '/pause', 'Paused'];
  return actionButton(label, () => post(named(kind, name, verb)).then(() => `${past} ${name}.`));
}

export const runNowButton = (name) => actionButton('Run now', () => post(named('schedules', name, '/run')).then(({ id }) => `Started ${name} as job #${id}.`));

/** Sets the limit of a job type or a node, or clears it if every field is empty. */
export function limitButton(kind, name, content) {
  return dialogButton('Limit', {
    title: `Limit ${name}`,
    confirm: 'Save',
    content: () => [explaining('This holds at once and outlasts restarts. Empty every field to go back to the setting in the code.')(), fields(content())],
    async action(limit) {
      const given = Object.keys(limit).length > 0;
      await send(given ? 'PUT' : 'DELETE', named(kind, name, '/limit'), given ? limit : undefined);
      return `${given ? 'Set' : 'Cleared'} the limit of ${name}.`;
    },
  });
}
