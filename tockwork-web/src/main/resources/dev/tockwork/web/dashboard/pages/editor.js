// Creates or edits a schedule, beside a preview that follows each key press.

import { get, named, orNull, post, send, withPayload } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { to, toSchedule } from '../lib/route.js';
import { isOperator } from '../lib/session.js';
import { toast } from '../ui/dialogs.js';
import { blame, form, read, submitButton } from '../ui/forms.js';
import { firingList } from '../ui/timeline.js';
import { card, heading, linkButton, muted, notice, padded, split } from '../ui/widgets.js';
import { definitionOf, editorFields, showChosenKind } from './editor-fields.js';
import { noSchedule } from './schedule.js';

const TYPING_MILLIS = 200;

export async function editorPage({ name }) {
  const [stored, { types }, calendars] = await Promise.all([
    name && get(named('schedules', name)).catch(orNull),
    get('statistics'),
    get('calendars', { limit: 200 }),
  ]);
  if (name && !stored) return noSchedule(name);

  const content = editorFields(stored, types.map(({ type }) => type), calendars.items);
  const back = linkButton('Back', name ? toSchedule(name) : to('schedules'));
  const editor = form(content, [back, isOperator() && !stored?.locked && submitButton(name ? 'Save' : 'Create')], async (values) => {
    const body = withPayload(definitionOf(values), values.payload);
    // Saving must not bring back a schedule that someone has deleted meanwhile.
    if (name) await get(named('schedules', name));
    await (name ? send('PUT', named('schedules', name), body) : post('schedules', body));
    toast(`${name ? 'Saved' : 'Created'} ${values.name}.`);
    location.hash = toSchedule(values.name);
  });
  const output = h('div', { id: 'preview', 'aria-live': 'polite' });
  follow(editor, output);
  const caution = stored?.locked
    ?? (stored?.declared && 'This schedule is declared in code or a jobs file. An edit here stands until that declaration changes.');
  return [
    heading(name ? `Edit ${name}` : 'New schedule'),
    caution && notice('warn', caution),
    split(editor, card('Preview', padded(output))),
  ];
}

function follow(editor, output) {
  let timer;
  let turn = 0;
  async function preview() {
    const mine = ++turn;
    const definition = definitionOf(read(editor));
    const { description, firings, error } = await post('preview', definition).catch((failure) => ({ error: failure }));
    if (mine !== turn) return;
    output.ariaBusy = false;
    blame(editor, error);
    patch(output, error
      ? notice('bad', error.message)
      : [h('p', { class: 'lead' }, description), firings.length ? firingList(firings, definition.zone) : muted('It would never fire.')]);
  }
  editor.oninput = editor.onchange = () => {
    showChosenKind(editor);
    output.ariaBusy = true;
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_MILLIS);
  };
  showChosenKind(editor);
  preview();
}
