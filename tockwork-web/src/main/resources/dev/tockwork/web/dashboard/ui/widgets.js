// The small pieces that every page is made of.

import { h } from '../lib/dom.js';
import { absolute, relative, words } from '../lib/format.js';

const TONES = {
  good: ['done', 'active', 'live'],
  bad: ['failed', 'lost', 'silent', 'no-handler'],
  warn: ['paused', 'orphaned', 'retrying', 'interrupted', 'expired', 'cancelling', 'waiting', 'blocked'],
  busy: ['running', 'due', 'snoozed'],
};

export const toneOf = (state) => Object.keys(TONES).find((tone) => TONES[tone].includes(state)) ?? 'calm';

export const badge = (state) => h('span', { class: `badge ${toneOf(state)}` }, words(state));

export const muted = (...content) => h('span', { class: 'muted' }, content);

export const dash = () => muted('–');

export const link = (href, ...content) => h('a', { href }, content);

/** A name that may be too long for its place. */
export const name = (text, href) => (text ? h(href ? 'a' : 'span', { class: 'name', href, title: text }, text) : dash());

export const chips = (texts) => (texts.length ? h('span', { class: 'row chips' }, texts.map((text) => h('span', { class: 'chip' }, text))) : dash());

export const row = (...content) => h('div', { class: 'row' }, content);

export const button = (label, onclick, kind = '') => h('button', { type: 'button', class: `button ${kind}`, onclick }, label);

export const linkButton = (label, href, kind = '') => h('a', { class: `button ${kind}`, href }, label);

export const when = (time) => (time ? h('time', { datetime: time, title: absolute(time) }, relative(time)) : dash());

export const whenInFull = (time) => time && [absolute(time), muted(` · ${relative(time)}`)];

export const heading = (title, beside, ...actions) => h('header', { class: 'heading' }, row(h('h1', {}, title), beside), row(actions));

/** The title may be a pair: the title itself, and what goes at the right. */
export function card(title, ...content) {
  const [text, ...beside] = [title].flat();
  return h('section', { class: 'card', 'data-key': text }, text && h('header', {}, h('h2', {}, text), beside), content);
}

export const padded = (...content) => h('div', { class: 'padded' }, content);

export const stack = (...content) => h('div', { class: 'stack' }, content);

export const split = (wide, narrow) => h('div', { class: 'split', 'data-key': 'split' }, stack(wide), stack(narrow));

export const notice = (tone, ...content) => h('div', { class: `notice ${tone}`, 'data-key': 'notice' }, content);

export const code = (text, kind) => h('pre', { class: kind, tabindex: 0 }, text);

export const empty = (title, hint, ...more) => h('div', { class: 'empty' }, h('strong', {}, title), hint && h('p', {}, hint), more);

/** Pairs of a label and a value. One without a value is left out. */
export function facts(pairs) {
  return h('dl', { class: 'facts' }, pairs.filter(([, value]) => value).map(([label, value]) => [h('dt', {}, label), h('dd', {}, value)]));
}

/** A column is its title, a function from an item to its cell, and a class. A null column is left out. */
export function table(columns, items, keyOf) {
  const shown = columns.filter(Boolean);
  return h('div', { class: 'scroll' }, h('table', {},
    h('thead', {}, h('tr', {}, shown.map(([title, , kind]) => h('th', { scope: 'col', class: kind }, title)))),
    h('tbody', {}, items.map((item) =>
      h('tr', { 'data-key': keyOf?.(item) }, shown.map(([, cell, kind]) => h('td', { class: kind }, cell(item))))))));
}

export const actionsColumn = (actions) => [h('span', { class: 'unseen' }, 'Actions'), (item) => row(actions(item)), 'tight'];
