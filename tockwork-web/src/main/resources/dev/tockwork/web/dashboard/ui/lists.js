// Filters and paging, which work by changing the address.

import { h } from '../lib/dom.js';
import { words } from '../lib/format.js';
import { changed, current, to } from '../lib/route.js';
import { card, empty, linkButton, muted, row } from './widgets.js';

const TYPING_MILLIS = 300;

let typing;

addEventListener('hashchange', () => clearTimeout(typing));

/** Each option is a value and its label. */
export function tabs(parameter, options, usual = options[0][0]) {
  const chosen = current().query[parameter] ?? usual;
  return h('nav', { class: 'tabs', 'aria-label': words(parameter) }, options.map(([value, label]) =>
    h('a', { href: changed({ [parameter]: value }), 'aria-current': value === chosen && 'true' }, label)));
}

export const stateTabs = (parameter, states) => tabs(parameter, [['', 'All'], ...states.map((state) => [state, words(state)])]);

export function search(parameter, placeholder) {
  const oninput = ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(() => location.replace(changed({ [parameter]: target.value.trim() })), TYPING_MILLIS);
  };
  const value = current().query[parameter];
  return h('input', { type: 'search', 'data-key': parameter, maxlength: 200, placeholder, 'aria-label': placeholder, value, oninput });
}

/** Shows the filters that came with a link, each as a button that removes it. */
export function narrowed(...parameters) {
  const { query } = current();
  return parameters.filter((parameter) => query[parameter]).map((parameter) =>
    h('a', { class: 'button', href: changed({ [parameter]: null }), title: 'Remove this filter' },
      muted(`${words(parameter)}:\u00a0`), h('span', { class: 'name' }, query[parameter]), muted('\u00a0×')));
}

export const toolbar = (left, right) => h('div', { class: 'heading', 'data-key': 'toolbar' }, row(left), row(right));

/** A card with a page of a list, or else with what to say when there is nothing. */
export function listCard({ items, next }, filtered, draw, nothingYet) {
  const { path, query } = current();
  const footer = (next || query.cursor) && h('footer', {},
    muted(`${items.length} on this page`),
    row(query.cursor && linkButton('First page', changed({})), next && linkButton('Next page', changed({ cursor: next }))));
  if (items.length) return card(null, draw(items), footer);
  if (next) {
    return card(null, empty('No match so far', 'A search looks at a limited number of rows at a time.',
      linkButton('Keep looking', changed({ cursor: next }))));
  }
  if (query.cursor) return card(null, empty('That was all'), footer);
  return card(null, filtered ? empty('Nothing matches', null, linkButton('Clear the filters', to(path))) : nothingYet);
}

/** Those of the query's parameters that the API takes. */
export const pick = (query, ...parameters) => Object.fromEntries(parameters.filter((key) => query[key]).map((key) => [key, query[key]]));

export const isSet = (filter) => Object.keys(filter).length > 0;
