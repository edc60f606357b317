// The navigation, and the switches beneath it.

import { h, svg } from '../lib/dom.js';
import { isPaused, togglePause } from '../lib/live.js';
import { current, to } from '../lib/route.js';
import { signOut, user } from '../lib/session.js';
import { isDark, toggleTheme } from '../lib/theme.js';
import { showKeys } from './keys.js';
import { SECTIONS } from './sections.js';
import { button } from './widgets.js';

export const brand = () => h('a', { class: 'brand', href: to('') }, h('img', { src: 'assets/icon.svg', alt: '' }), 'Tockwork');

export function sidebar(redraw) {
  const here = current().section.replace('new-schedule', 'schedules');
  const toggle = (label, action) => button(label, () => (action(), redraw()), 'quiet');
  return [
    brand(),
    h('nav', { 'aria-label': 'Pages' }, SECTIONS.map(({ path, title, icon }) =>
      h('a', { href: to(path), 'aria-current': path === here && 'page' },
        svg('svg', { viewBox: '0 0 16 16', 'aria-hidden': 'true' }, svg('path', { d: icon })), title))),
    h('footer', {},
      toggle(isPaused() ? h('span', { class: 'toned warn' }, 'Resume updates') : 'Pause updates', togglePause),
      toggle(isDark() ? 'Light theme' : 'Dark theme', toggleTheme),
      button('Keyboard', showKeys, 'quiet'),
      user.login === 'token' && button('Sign out', signOut, 'quiet'),
      h('p', {}, h('strong', {}, user.name), h('span', { class: 'muted' }, ` · ${user.role}`))),
  ];
}
