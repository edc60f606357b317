// All schedules, each with how it has been doing and when it fires.

import { get, named, page, post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { plural } from '../lib/format.js';
import { to, toSchedule } from '../lib/route.js';
import { isOperator } from '../lib/session.js';
import { pauseButton, runNowButton } from '../ui/actions.js';
import { actionButton } from '../ui/dialogs.js';
import { isQuartz } from '../ui/jobs.js';
import { isSet, listCard, narrowed, pick, search, stateTabs, tabs, toolbar } from '../ui/lists.js';
import { COMING, RECENT, outcomes, timeline, timelineAxis } from '../ui/timeline.js';
import { actionsColumn, badge, empty, heading, link, linkButton, muted, name, notice, table, when } from '../ui/widgets.js';

const SPANS = new Map([['1h', 3_600], ['1d', 86_400], ['7d', 604_800]]);

export async function schedulesPage({ query }) {
  const filter = pick(query, 'state', 'group', 'type', 'search');
  const [schedules, nodes] = await Promise.all([
    page('schedules', { ...filter, cursor: query.cursor, limit: 25, recent: RECENT, coming: COMING }),
    get('nodes'),
  ]);
  const quartz = [...new Set(nodes.items.flatMap((node) => node.types))].filter(isQuartz);
  const seconds = SPANS.get(query.span) ?? SPANS.get('1d');
  const columns = [
    ['Schedule', (it) => [name(it.name, toSchedule(it.name)), h('span', { class: 'clip muted', title: it.description }, it.description)], 'fill'],
    ['State', (it) => badge(it.state)],
    ['Recent runs', (it) => outcomes(it.recent)],
    ['Next', (it) => when(it.nextAt)],
    [timelineAxis(seconds), (it) => timeline(it.coming, seconds), 'timeline'],
    actionsColumn((it) => [runNowButton(it.name), it.state !== 'finished' && pauseButton('schedules', it.name, it.state === 'paused')]),
  ];
  const create = (kind) => isOperator() && linkButton('New schedule', to('new-schedule'), kind);
  return [
    heading('Schedules', null, filter.group && [groupButton('Pause', filter.group), groupButton('Resume', filter.group)], create('primary')),
    quartz.length > 0 && notice('calm', 'Each Quartz trigger is listed under Jobs, as its next firing:',
      quartz.map((type) => [' ', link(to('jobs', { type }), type)])),
    toolbar(
      [search('search', 'Search name, group or type'), stateTabs('state', ['active', 'paused', 'disabled', 'orphaned', 'finished']), narrowed('group', 'type')],
      [muted('Timeline'), tabs('span', [...SPANS.keys()].map((span) => [span, span]), '1d')]),
    listCard(schedules, isSet(filter), (items) => table(columns, items, (it) => it.name),
      empty('No schedules yet', 'A schedule makes a job at each of its times, once, however many nodes run. Declare one in code or in the jobs file, or make one here.', create())),
  ];
}

function groupButton(verb, group) {
  return actionButton(`${verb} the group`, async () => {
    const { schedules } = await post(named('groups', group, `/${verb.toLowerCase()}`));
    return `${verb}d ${plural(schedules, 'schedule')}.`;
  });
}
