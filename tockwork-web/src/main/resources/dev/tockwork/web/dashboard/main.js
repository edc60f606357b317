// Signs the user in, and shows the page that the address names.

import { h, patch } from './lib/dom.js';
import * as live from './lib/live.js';
import { current, to } from './lib/route.js';
import { resume, signIn } from './lib/session.js';
import { auditPage } from './pages/audit.js';
import { calendarsPage } from './pages/calendars.js';
import { editorPage } from './pages/editor.js';
import { failuresPage } from './pages/failures.js';
import { historyPage } from './pages/history.js';
import { jobPage } from './pages/job.js';
import { jobsPage } from './pages/jobs.js';
import { loginPage } from './pages/login.js';
import { nodesPage } from './pages/nodes.js';
import { overviewPage } from './pages/overview.js';
import { schedulePage } from './pages/schedule.js';
import { schedulesPage } from './pages/schedules.js';
import { listenForKeys } from './ui/keys.js';
import { sidebar } from './ui/sidebar.js';
import { button, card, empty, heading, notice } from './ui/widgets.js';

const LISTS = new Map(Object.entries({
  '': overviewPage,
  schedules: schedulesPage,
  'new-schedule': editorPage,
  jobs: jobsPage,
  failures: failuresPage,
  history: historyPage,
  nodes: nodesPage,
  calendars: calendarsPage,
  audit: auditPage,
}));

const app = document.getElementById('app');
const side = h('aside', { class: 'side' });
const outage = h('div');
const main = h('main', { tabindex: -1 });
const shell = h('div', { class: 'shell' },
  button('Skip to the content', () => main.focus(), 'skip'), side, h('div', { class: 'content' }, outage, main));

let shownPath = null;

function pageOf({ section, name, action }) {
  if (name && section === 'jobs') return jobPage;
  if (name && section === 'schedules') return action === 'edit' ? editorPage : schedulePage;
  return LISTS.get(section) ?? (() => [heading('Not found'), card(null, empty('There is no such page'))]);
}

const drawSidebar = () => patch(side, sidebar(drawSidebar));

async function navigate() {
  if (location.hash.startsWith('#token=') || !shell.isConnected) return start();
  const route = current();
  const page = pageOf(route);
  const state = {};
  const moved = shownPath !== route.path;
  drawSidebar();
  if (moved) main.replaceChildren();
  await live.show(main, () => page(route, state), { still: page === editorPage, report });
  document.title = [main.querySelector('h1')?.textContent, 'Tockwork'].filter(Boolean).join(' · ');
  if (moved && shownPath !== null) {
    (main.querySelector('[autofocus]') ?? main).focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shownPath = route.path;
}

function report(error) {
  if (error?.status === 401) return askForToken(error);
  const stale = main.hasChildNodes() && ' What is shown may be out of date.';
  patch(outage, error && h('div', { class: 'outage', role: 'alert' }, notice('bad', error.message, stale)));
}

function askForToken(error, tried) {
  live.stop();
  app.replaceChildren(loginPage(error, tried, enter));
  app.querySelector('input')?.focus();
}

function enter() {
  app.replaceChildren(shell);
  return navigate();
}

/** A sign-in link has its token after the #, which no server or proxy gets to log. It leaves the address at once. */
async function start() {
  const token = location.hash.match(/^#token=(.*)/)?.[1];
  if (token !== undefined) history.replaceState(null, '', to(''));
  try {
    await (token ? signIn(decodeURIComponent(token)) : resume());
  } catch (error) {
    return askForToken(error, Boolean(token));
  }
  return enter();
}

addEventListener('hashchange', navigate);
listenForKeys(() => shell.isConnected, drawSidebar);
start();
