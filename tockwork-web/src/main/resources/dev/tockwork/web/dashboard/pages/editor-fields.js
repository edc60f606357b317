// The editor's fields, and the way between them and a schedule's definition.

import { h } from '../lib/dom.js';
import { indent } from '../lib/format.js';
import { payloadField } from '../ui/actions.js';
import { checkbox, commaList, field, fields, zoneField } from '../ui/forms.js';
import { card, padded } from '../ui/widgets.js';

const KINDS = [
  ['cron', 'By a cron expression'],
  ['every', 'At a fixed rate'],
  ['window', 'In a daily window'],
  ['period', 'By days, months or years'],
  ['delay', 'After each run has ended'],
  ['rrule', 'By an iCalendar rule'],
  ['custom', 'By a kind of your own'],
];
const DIALECTS = [['unix', 'Unix: 5 fields'], ['spring', 'Spring: seconds first'], ['quartz', 'Quartz: with a ?']];
const MISSED = [['run-once', 'Run once for them all'], ['skip', 'Skip them'], ['run-all', 'Run each one']];
const OVERLAP = [['skip', 'Skip the new firing'], ['queue', 'Run it afterwards'], ['allow', 'Run both'], ['replace', 'Cancel the old run']];
const EXCLUDING = 'excluding:';

/** Shows a field only for these kinds of timing. */
function only(kinds, element) {
  element.dataset.kinds = kinds;
  return element;
}

export function showChosenKind(form) {
  for (const element of form.querySelectorAll('[data-kinds]')) {
    element.hidden = !element.dataset.kinds.split(' ').includes(form.elements.kind.value);
  }
}

export function editorFields(stored, types, calendars) {
  const given = stored?.definition ?? { cron: '0 9 * * MON-FRI', enabled: true, excluding: [] };
  const input = (key, label, options) => field(key, label, { value: given[key], ...options });
  const section = (title, ...content) => card(title, padded(fields(content)));
  return [
    section('What runs',
      field('name', 'Name', { value: stored?.name, required: true, readonly: Boolean(stored), autofocus: !stored }),
      input('type', 'Job type', { required: true, suggestions: types }),
      input('group', 'Group', { placeholder: 'optional' }),
      payloadField(stored && stored.payloadText !== 'null' ? indent(stored.payloadText) : null)),
    section('When', timingFields(given, input)),
    section('Policies',
      input('missed', 'If firings are missed', { options: MISSED }),
      input('missedLimit', 'Missed after', { placeholder: '1m', hint: 'Or how far back to run each one' }),
      input('overlap', 'If it is still running', { options: OVERLAP }),
      input('start', 'Start', { placeholder: 'such as 2030-01-01T09:00Z' }),
      input('end', 'End', { placeholder: 'never' }),
      input('maxFirings', 'Most firings', { placeholder: 'no limit' }),
      input('jitter', 'Jitter', { placeholder: 'none, or such as 5m' }),
      input('priority', 'Priority', { placeholder: '0' }),
      input('exclusion', 'Exclusion', { placeholder: 'none' }),
      input('tag', 'Node tag', { placeholder: 'any node' }),
      h('div', { class: 'field wide' },
        checkbox('enabled', 'Enabled', given.enabled),
        calendarFields([...new Set([...given.excluding, ...calendars])], given))),
  ];
}

function timingFields(given, input) {
  const kind = given.window ? 'window' : KINDS.find(([key]) => given[key])[0];
  const { from = '09:00', to = '17:00', days = ['mon', 'tue', 'wed', 'thu', 'fri'] } = given.window ?? {};
  return [
    field('kind', 'Fires', { options: KINDS, value: kind }),
    only('cron', input('cron', 'Expression', { class: 'code' })),
    only('cron', input('dialect', 'Dialect', { options: DIALECTS })),
    only('every window', input('every', 'Every', { value: given.every ?? '15m', hint: 'Such as 30s, 15m or 1h30m' })),
    only('window', field('window/from', 'From', { value: from })),
    only('window', field('window/to', 'To', { value: to })),
    only('window', field('window/days', 'On', { value: days.join(', ') })),
    only('period', input('period', 'Period', { value: given.period ?? '1m', hint: 'Such as 3d, 2w, 1m (a month) or 1y' })),
    only('delay', input('delay', 'Delay', { value: given.delay ?? '5m' })),
    only('custom', field('custom/kind', 'Kind', { value: given.custom?.kind })),
    only('custom', field('custom/config', 'Config', { value: given.custom?.config })),
    only('cron window period rrule', zoneField(given.zone)),
    only('rrule', input('rrule', 'Rule', { class: 'code', wide: true, value: given.rrule ?? 'FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=9;BYMINUTE=0;BYSECOND=0' })),
  ];
}

function calendarFields(calendars, given) {
  return calendars.length > 0 && [
    calendars.map((name) => checkbox(EXCLUDING + encodeURIComponent(name), `Not on ${name}`, given.excluding.includes(name))),
    checkbox('moveExcluded', 'Move such a firing to the next allowed day', given.moveExcluded),
  ];
}

/** All but the payload. */
export function definitionOf({ kind, payload, ...values }) {
  const definition = { excluding: [] };
  for (const [key, value] of Object.entries(values)) {
    if (!key.startsWith(EXCLUDING)) definition[key] = value;
    else if (value) definition.excluding.push(decodeURIComponent(key.slice(EXCLUDING.length)));
  }
  if (definition.window) definition.window.days = commaList(definition.window.days);
  return definition;
}
