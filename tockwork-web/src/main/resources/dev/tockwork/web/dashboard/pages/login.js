// Asks for a token, or says why there is no way in.

import { h } from '../lib/dom.js';
import { signIn } from '../lib/session.js';
import { field, form, submitButton } from '../ui/forms.js';
import { brand } from '../ui/sidebar.js';
import { button, notice } from '../ui/widgets.js';

export function loginPage(error, tried, enter) {
  const hint = 'The standalone server says where its tokens are when it starts. In an application they are tockwork.web.tokens.';
  const tokenField = field('token', 'Token', { type: 'password', required: true, autocomplete: 'current-password', hint });
  return h('main', { class: 'card login stack' },
    h('h1', {}, brand()),
    (tried || !error.wantsToken) && notice('bad', error.message),
    error.wantsToken
      ? form(tokenField, submitButton('Sign in'), ({ token }) => signIn(token ?? '').then(enter))
      : button('Try again', () => location.reload()));
}
