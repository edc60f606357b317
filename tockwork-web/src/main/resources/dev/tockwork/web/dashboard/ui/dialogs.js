// Dialogs, toasts, and buttons that change something.

import { h } from '../lib/dom.js';
import { refresh } from '../lib/live.js';
import { isOperator } from '../lib/session.js';
import { form, submitButton } from './forms.js';
import { button, notice, stack } from './widgets.js';

export function toast(text, tone = 'good') {
  const element = notice(tone, text);
  document.getElementById('toasts').append(element);
  setTimeout(() => element.remove(), tone === 'bad' ? 10_000 : 4_000);
}

function open(title, content) {
  const dialog = h('dialog', { 'aria-label': title });
  dialog.append(stack(h('h2', {}, title), content(() => dialog.close())));
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}

export const inform = (title, content) => open(title, (close) => [content, h('div', { class: 'row end' }, button('Close', close))]);

/** A button for operators that acts at once. `action` returns what to tell the user. */
export function actionButton(label, action, kind) {
  return isOperator() && button(label, async ({ currentTarget }) => {
    if (currentTarget.busy) return;
    currentTarget.busy = true;
    await action().then(toast, (error) => toast(error.message, 'bad'));
    await refresh();
    currentTarget.busy = false;
  }, kind);
}

/** A button for operators that asks first. `content` makes the dialog's text and fields; `action` gets their values. */
export function dialogButton(label, { title, content, confirm = label, kind = '', action }) {
  return isOperator() && button(label, () => open(title, (close) =>
    form(content(), [button('Back', close), submitButton(confirm, kind)], async (values) => {
      const message = await action(values);
      close();
      toast(message);
      refresh();
    })), kind);
}

export const explaining = (text) => () => h('p', { class: 'muted' }, text);
