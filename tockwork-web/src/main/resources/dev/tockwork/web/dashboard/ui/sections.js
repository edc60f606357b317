// The pages in the navigation, each with its key and the path of its icon.

const CIRCLE = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z';

export const SECTIONS = [
  { path: '', title: 'Overview', key: 'o', icon: 'M1.5 8.5h3l2-5.5 3 10 2-4.5h3' },
  { path: 'schedules', title: 'Schedules', key: 's', icon: `${CIRCLE}M8 4.8V8l2.2 1.4` },
  { path: 'jobs', title: 'Jobs', key: 'j', icon: 'M5.5 4h8.5M5.5 8h8.5M5.5 12h8.5M2.2 4h.1M2.2 8h.1M2.2 12h.1' },
  { path: 'failures', title: 'Failures', key: 'f', icon: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1' },
  { path: 'history', title: 'History', key: 'h', icon: 'M2.5 8a5.5 5.5 0 1 0 1.7-4L2.5 5.7M2.5 2.7v3h3' },
  { path: 'nodes', title: 'Nodes', key: 'n', icon: 'M2 2.5h12v4.5H2zM2 9h12v4.5H2zM4.5 4.75h.1M4.5 11.25h.1' },
  { path: 'calendars', title: 'Calendars', key: 'c', icon: 'M2.5 3.5h11v10h-11zM2.5 6.8h11M5.5 2v2.5M10.5 2v2.5' },
  { path: 'audit', title: 'Audit', key: 'a', icon: 'M8 2.5a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2zM3 13.8c.4-4.6 9.6-4.6 10 0' },
];
