// Who did what.

import { page } from '../lib/api.js';
import { count, words } from '../lib/format.js';
import { listCard } from '../ui/lists.js';
import { dash, empty, heading, name, table, whenInFull } from '../ui/widgets.js';

const COLUMNS = [
  ['When', (entry) => whenInFull(entry.at), 'tight'],
  ['Who', (entry) => name(entry.who)],
  ['Did', (entry) => words(entry.action)],
  ['To', (entry) => entry.target, 'wrap'],
  ['Jobs', (entry) => (entry.count === null ? dash() : count(entry.count)), 'number'],
];

export async function auditPage({ query }) {
  return [
    heading('Audit'),
    listCard(await page('actions', { cursor: query.cursor }), false, (items) => table(COLUMNS, items),
      empty('Nobody has changed anything', 'Each change made here, through the API or on the command line is listed with who made it.')),
  ];
}
