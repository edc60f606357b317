// The nodes of the cluster.

import { get, page } from '../lib/api.js';
import { count } from '../lib/format.js';
import { limitButton } from '../ui/actions.js';
import { field } from '../ui/forms.js';
import { listCard } from '../ui/lists.js';
import { actionsColumn, badge, chips, dash, empty, heading, name, table, when } from '../ui/widgets.js';

const MOST_TYPES = 12;

export async function nodesPage({ query }) {
  const [nodes, settings] = await Promise.all([page('nodes', { cursor: query.cursor }), get('limits')]);
  const limits = new Map(Object.entries(settings.nodes));
  const columns = [
    ['Node', (node) => name(node.name)],
    ['State', (node) => badge(node.live ? 'live' : 'silent')],
    ['Started', (node) => when(node.startedAt)],
    ['Last seen', (node) => when(node.renewedAt)],
    ['Jobs', (node) => count(node.jobs), 'number'],
    ['Limit', (node) => limits.get(node.name) ?? dash(), 'number'],
    ['Handles', ({ types }) => chips(types.length > MOST_TYPES ? [...types.slice(0, MOST_TYPES), `${types.length - MOST_TYPES} more`] : types), 'wrap'],
    ['Tags', (node) => chips(node.tags), 'wrap'],
    actionsColumn((node) => limitButton('nodes', node.name, () => field('concurrency', 'Jobs at once', { value: limits.get(node.name) }))),
  ];
  return [
    heading('Nodes'),
    listCard(nodes, false, (items) => table(columns, items, (node) => node.id),
      empty('No node is running', 'Jobs are kept until one starts: an application that has started Tockwork, or the server with a jobs file.')),
  ];
}
