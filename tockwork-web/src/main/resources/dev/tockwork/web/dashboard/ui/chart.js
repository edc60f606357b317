// A small chart of values over time, as stacked bars or as lines.

import { h, svg } from '../lib/dom.js';
import { clock } from '../lib/format.js';
import { card } from './widgets.js';

const SIZE = 100;

/** The least of 1, 2, 4, 6 or 10 times a power of ten that is not below the value, so that its half is round too. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 4, 6, 10].map((factor) => factor * power).find((top) => top >= value);
}

/** A point has a `time` in milliseconds and its `values`, one for each of the `series`. */
export function chart({ title, series, points, from, to, format, least, bars }) {
  const height = ({ values }) => (bars ? values.reduce((a, b) => a + b) : Math.max(...values));
  const top = roundUp(Math.max(least, ...points.map((point) => height(point) * 1.05)));
  const x = (time) => ((time - from) / (to - from || 1)) * SIZE;
  const y = (value) => SIZE - (value / top) * SIZE;
  const width = (index) => (points[index + 1] ? x(points[index + 1].time) : SIZE) - x(points[index].time);

  const barsOf = (which) => svg('path', {
    class: `bars ${series[which].tone}`,
    d: points.map(({ time, values }, index) => {
      const base = values.slice(0, which).reduce((a, b) => a + b, 0);
      const tall = values[which] && Math.max(1, y(base) - y(base + values[which]));
      return `M${x(time)} ${y(base)}v${-tall}h${width(index) * 0.75}v${tall}z`;
    }).join(''),
  });
  const lineOf = (which) => {
    const line = `M${points.map(({ time, values }) => `${x(time)} ${y(values[which])}`).join('L')}h0`;
    return svg('g', { class: series[which].tone },
      svg('path', { class: 'area', d: `${line}V${SIZE}H${x(points[0].time)}z` }), svg('path', { class: 'line', d: line }));
  };
  const describe = ({ time, values }) => `${clock(time)}: ${series.map(({ label }, which) => `${label} ${format(values[which])}`).join(', ')}`;
  const timeStyle = to - from < 600_000 ? 'medium' : 'short';

  const legend = h('ul', { class: 'legend' }, series.map(({ label, tone }) => h('li', { class: tone }, label)));
  return card([title, legend], h('figure', { class: 'chart' },
    h('div', { class: 'scale' }, [top, top / 2, 0].map((value) => h('span', {}, format(value)))),
    svg('svg', { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': `${title}. ${points.length ? describe(points.at(-1)) : ''}` },
      svg('path', { class: 'grid', d: [0, SIZE / 2, SIZE].map((level) => `M0 ${level}H${SIZE}`).join('') }),
      points.length > 0 && series.map((_, which) => (bars ? barsOf(which) : lineOf(which))),
      points.map((point, index) =>
        svg('rect', { class: 'probe', x: x(point.time), width: Math.max(0, width(index)), height: SIZE }, svg('title', {}, describe(point))))),
    h('div', { class: 'times' }, [from, (from + to) / 2, to].map((time) => h('span', {}, clock(time, timeStyle))))));
}
