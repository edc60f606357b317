// Fields, and the reading of them.

import { h } from '../lib/dom.js';

let lists = 0;

/** `options` (pairs of a value and a label) make a select, `rows` a text area, and `suggestions` a list to pick from. */
export function field(name, label, { value, hint, options, rows, suggestions, wide, ...attributes } = {}) {
  const list = suggestions && `suggestions-${lists++}`;
  const common = { name, autocomplete: 'off', spellcheck: 'false', ...attributes };
  let control = h('input', { ...common, value, list });
  if (rows) control = h('textarea', { ...common, rows }, value);
  if (options) control = h('select', common, options.map(([key, text]) => h('option', { value: key, selected: key === value }, text)));
  return h('label', { class: wide || rows ? 'field wide' : 'field' },
    h('span', {}, label), control, hint && h('small', {}, hint),
    list && h('datalist', { id: list }, suggestions.map((text) => h('option', { value: text }))));
}

export const checkbox = (name, label, checked) => h('label', { class: 'field check' }, h('input', { type: 'checkbox', name, checked }), label);

export const fields = (...content) => h('div', { class: 'fields' }, content);

export function zoneField(value) {
  const suggestions = ['UTC', ...Intl.supportedValuesOf('timeZone')];
  return field('zone', 'Time zone', { value: value ?? Intl.DateTimeFormat().resolvedOptions().timeZone, suggestions });
}

/** The form's values, without the empty and the hidden ones. A name such as "window/from" makes a nested object. */
export function read(form) {
  const values = {};
  for (const control of form.querySelectorAll('[name]')) {
    const value = control.type === 'checkbox' ? control.checked : control.readOnly ? control.value : control.value.trim();
    if (value === '' || control.closest('[hidden]')) continue;
    const [key, inner] = control.name.split('/');
    values[key] = inner ? { ...values[key], [inner]: value } : value;
  }
  return values;
}

export const commaList = (text) => text?.split(',').map((item) => item.trim()).filter(Boolean);

/** Marks the field that the error points at, and returns it. Without an error, clears the marks. */
export function blame(form, error) {
  let culprit = null;
  for (const control of form.querySelectorAll('[name]')) {
    const guilty = `${error?.pointer}/`.startsWith(`/${control.name}/`);
    control.setAttribute('aria-invalid', guilty);
    if (guilty) culprit = control;
  }
  return culprit;
}

/** Calls `action` with the values on submit, and shows what it throws. The buttons go below the content. */
export function form(content, buttons, action) {
  const problem = h('p', { class: 'notice bad', role: 'alert', hidden: true });
  const element = h('form', { class: 'stack' }, content, problem, h('div', { class: 'row end' }, buttons));
  element.onsubmit = async (event) => {
    event.preventDefault();
    const submit = element.querySelector('[type=submit]');
    submit.disabled = true;
    try {
      await action(read(element));
    } catch (error) {
      problem.textContent = error.message;
      problem.hidden = false;
      blame(element, error)?.focus();
    }
    submit.disabled = false;
  };
  return element;
}

export const submitButton = (label, kind = '') => h('button', { type: 'submit', class: `button primary ${kind}` }, label);
