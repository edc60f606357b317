// Keyboard shortcuts. Everything can also be reached with Tab.

import { h } from '../lib/dom.js';
import { togglePause } from '../lib/live.js';
import { to } from '../lib/route.js';
import { toggleTheme } from '../lib/theme.js';
import { inform } from './dialogs.js';
import { SECTIONS } from './sections.js';
import { facts } from './widgets.js';

const KEYS = new Map([
  ['/', ['Search', () => document.querySelector('main input[type=search]')?.select()]],
  ['j', ['Next row; Enter opens it', () => moveRow(1)]],
  ['k', ['Previous row', () => moveRow(-1)]],
  ['p', ['Pause or resume updates', togglePause]],
  ['t', ['Light or dark', toggleTheme]],
  ['?', ['This list', showKeys]],
]);

function moveRow(step) {
  const rows = [...document.querySelectorAll('main tbody tr:has(a)')];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.max(0, at + step)]?.querySelector('a').focus();
}

export function showKeys() {
  const key = (text) => h('kbd', {}, text);
  inform('Keyboard', facts([
    ...SECTIONS.map((section) => [[key('g'), ' ', key(section.key)], `Go to ${section.title}`]),
    ...[...KEYS].map(([name, [meaning]]) => [key(name), meaning]),
  ]));
}

export function listenForKeys(active, afterwards) {
  let going = false;
  addEventListener('keydown', (event) => {
    const typing = event.target.matches('input:not([type=checkbox]), textarea, select');
    if (typing && event.key === 'Escape' && event.target.type === 'search') event.target.blur();
    if (!active() || typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
    const section = going && SECTIONS.find(({ key }) => key === event.key);
    going = event.key === 'g';
    if (section) {
      location.hash = to(section.path);
    } else if (KEYS.has(event.key)) {
      event.preventDefault();
      KEYS.get(event.key)[1]();
      afterwards();
    }
  });
}
