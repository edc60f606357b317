// Past runs, latest first.

import { page } from '../lib/api.js';
import { RUN_COLUMNS, runKey } from '../ui/jobs.js';
import { isSet, listCard, narrowed, pick, search, stateTabs, toolbar } from '../ui/lists.js';
import { empty, heading, table } from '../ui/widgets.js';

export async function historyPage({ query }) {
  const filter = pick(query, 'result', 'type', 'key', 'schedule', 'jobId');
  const runs = await page('runs', { ...filter, cursor: query.cursor });
  return [
    heading('History'),
    toolbar([
      search('type', 'Exact type'),
      search('key', 'Exact key'),
      stateTabs('result', ['done', 'failed', 'skipped', 'cancelled', 'expired', 'lost']),
      narrowed('schedule', 'jobId'),
    ]),
    listCard(runs, isSet(filter), (items) => table(Object.values(RUN_COLUMNS), items, runKey),
      empty('Nothing has run yet', 'Every attempt is listed here, and so is every firing that was skipped, with the reason.')),
  ];
}
