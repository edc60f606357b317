// Calendars: the times at which schedules must not fire.

import { get, named, orNull, page, send } from '../lib/api.js';
import { dialogButton, explaining } from '../ui/dialogs.js';
import { commaList, field, fields, zoneField } from '../ui/forms.js';
import { listCard } from '../ui/lists.js';
import { actionsColumn, empty, heading, name, table } from '../ui/widgets.js';

const LISTS = [
  ['weekdays', 'Days of the week', 'sat, sun'],
  ['annualDays', 'Days of every year', '01-01, 12-25'],
  ['daysOfMonth', 'Days of every month', '1, 15'],
  ['dates', 'Dates', '2027-03-26, 2027-03-29'],
];

export async function calendarsPage({ query }) {
  const { items, next } = await page('calendars', { cursor: query.cursor, limit: 20 });
  const calendars = (await Promise.all(items.map((it) => get(named('calendars', it)).catch(orNull)))).filter(Boolean);
  const columns = [
    ['Calendar', (calendar) => name(calendar.name)],
    ['Meaning', (calendar) => calendar.description, 'wrap'],
    actionsColumn((calendar) => [editButton('Edit', calendar), deleteButton(calendar.name)]),
  ];
  return [
    heading('Calendars', null, editButton('New calendar', { definition: {} }, 'primary')),
    listCard({ items: calendars, next }, false, (shown) => table(columns, shown, (calendar) => calendar.name),
      empty('No calendars yet', 'A calendar names the days on which schedules must not fire, such as weekends and holidays.')),
  ];
}

/** What the form has no field for, such as ranges of time, is kept as it is. */
function editButton(label, { name: known, definition }, kind) {
  return dialogButton(label, {
    title: known ? `Edit ${known}` : label,
    confirm: 'Save',
    kind,
    content: () => fields(
      field('name', 'Name', { value: known, required: true, readonly: Boolean(known) }),
      zoneField(definition.zone),
      LISTS.map(([key, title, example]) => field(key, title, { value: definition[key]?.join(', '), placeholder: `such as ${example}`, wide: true }))),
    async action(values) {
      const path = named('calendars', values.name);
      if (!known && (await get(path).catch(orNull))) throw new Error(`There is already a calendar ${values.name}`);
      const lists = Object.fromEntries(LISTS.map(([key]) => [key, commaList(values[key])]));
      await send('PUT', path, { ...definition, ...lists, zone: values.zone });
      return `Saved ${values.name}.`;
    },
  });
}

function deleteButton(calendar) {
  return dialogButton('Delete', {
    title: `Delete ${calendar}?`,
    content: explaining('A calendar that a schedule uses cannot be deleted.'),
    kind: 'danger',
    action: () => send('DELETE', named('calendars', calendar)).then(() => `Deleted ${calendar}.`),
  });
}
