// The overview's three charts.

import { compact, duration } from '../lib/format.js';
import { chart } from '../ui/chart.js';

const BACKLOG_MILLIS = 15 * 60_000;

/** The database keeps no past backlog, so these are the readings that this tab has made. */
let readings = [];

function bucketChart({ buckets, step }, values, options) {
  const points = buckets.map((bucket) => ({ time: Date.parse(bucket.start), values: values(bucket) }));
  return chart({ ...options, points, from: points[0].time, to: points.at(-1).time + step * 1000 });
}

export function throughputChart(activity) {
  const busiest = Math.max(...activity.buckets.map(({ done, failed }) => done + failed)) / activity.step;
  const [unit, seconds] = busiest >= 2 ? ['second', 1] : ['minute', 60];
  return bucketChart(activity, ({ done, failed }) => [done, failed].map((runs) => (runs * seconds) / activity.step), {
    title: `Runs per ${unit}`,
    series: [{ label: 'Done', tone: 'accent' }, { label: 'Failed', tone: 'bad' }],
    format: compact,
    least: 2,
    bars: true,
  });
}

export function latenessChart(activity) {
  return bucketChart(activity, (bucket) => [bucket.maxLateness, bucket.medianLateness], {
    title: 'Lateness',
    series: [{ label: 'Worst', tone: 'warn' }, { label: 'Median', tone: 'busy' }],
    format: duration,
    least: 0.01,
  });
}

export function backlogChart({ at, types }) {
  const time = Date.parse(at);
  const values = ['due', 'running'].map((key) => types.reduce((total, type) => total + type[key], 0));
  // One reading would be a dot, so the first is drawn as a second's worth.
  if (!readings.some((reading) => reading.time > time - BACKLOG_MILLIS)) readings = [{ time: time - 1000, values }];
  readings = [...readings.filter((reading) => reading.time > time - BACKLOG_MILLIS && reading.time < time), { time, values }];
  return chart({
    title: 'Backlog since opened',
    series: [{ label: 'Due', tone: 'accent' }, { label: 'Running', tone: 'busy' }],
    points: readings,
    from: readings[0].time,
    to: time,
    format: compact,
    least: 2,
  });
}
