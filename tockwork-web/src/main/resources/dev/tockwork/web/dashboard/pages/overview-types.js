// The overview's table of job types, with their pauses and limits.

import { h } from '../lib/dom.js';
import { count, duration } from '../lib/format.js';
import { to } from '../lib/route.js';
import { limitButton, pauseButton } from '../ui/actions.js';
import { field } from '../ui/forms.js';
import { actionsColumn, badge, dash, muted, name, table } from '../ui/widgets.js';

export function typesTable({ types, moreTypes }, settings) {
  const [pauses, limits] = [settings.pauses, settings.limits].map((byType) => new Map(Object.entries(byType)));
  const unlisted = [...new Set([...pauses.keys(), ...limits.keys()])].filter((type) => !types.some((it) => it.type === type));
  const all = [...types, ...unlisted.map((type) => ({ type }))];
  if (!all.length) return null;

  const counted = (key, state, tone) => (it) => (it[key]
    ? h('a', { class: tone && `toned ${tone}`, href: to('jobs', { type: it.type, state }) }, count(it[key], it.capped && it[key] >= 1000))
    : dash());
  const stateOf = (it) => (pauses.has(it.type) ? 'paused' : it.handled ? 'active' : 'no-handler');
  return [
    table([
      ['Type', (it) => name(it.type, to('jobs', { type: it.type }))],
      ['State', (it) => badge(stateOf(it))],
      ['Due', counted('due', 'ready'), 'number'],
      ['Oldest', (it) => (it.due ? duration(it.oldestDue) : dash()), 'number'],
      ['Running', counted('running', 'claimed'), 'number'],
      ['Failed', counted('failed', 'failed', 'bad'), 'number'],
      ['Limit set here', (it) => muted(describe(limits.get(it.type))), 'fill'],
      actionsColumn(({ type }) => [pauseButton('types', type, pauses.has(type)), limitButton('types', type, () => limitFields(limits.get(type)))]),
    ], all, (it) => it.type),
    moreTypes && h('footer', {}, muted(`Only ${types.length} types are shown. The Jobs page finds any.`)),
  ];
}

function describe({ concurrency, perNode, perExclusion, rate } = {}) {
  return [
    concurrency && `${concurrency} at once`,
    perNode && `${perNode} on each node`,
    perExclusion > 1 && `${perExclusion} for each exclusion`,
    rate && `${rate.starts} per ${rate.per}`,
  ].filter(Boolean).join(', ') || '–';
}

function limitFields({ concurrency, perNode, perExclusion, rate } = {}) {
  return [
    field('concurrency', 'At once, in the cluster', { value: concurrency }),
    field('perNode', 'At once, on each node', { value: perNode }),
    field('rate/starts', 'Starts', { value: rate?.starts }),
    field('rate/per', 'In any period of', { value: rate?.per, placeholder: 'such as 1m' }),
    field('perExclusion', 'At once, for each exclusion', { value: perExclusion > 1 ? perExclusion : null, placeholder: '1' }),
  ];
}
