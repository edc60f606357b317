// Draws the current page, and again every few seconds.

import { patch } from './dom.js';

const INTERVAL_MILLIS = 3_000;

let shown = null;
let timer;
let turn = 0;
let paused = false;

/**
 * Shows a page in the target. `view` loads its data and returns its nodes; a `still` one is drawn only once. `report`
 * hears of each failure, and gets null after a success.
 */
export function show(target, view, { still, report }) {
  shown = { target, view, still, report };
  return refresh();
}

export function stop() {
  shown = null;
  turn++;
  clearTimeout(timer);
}

export async function refresh() {
  if (!shown) return;
  const { target, view, still, report } = shown;
  const mine = ++turn;
  clearTimeout(timer);
  try {
    const content = await view();
    if (mine !== turn) return;
    if (still) target.replaceChildren();
    patch(target, content);
    report(null);
    if (still) return;
  } catch (error) {
    if (mine !== turn) return;
    report(error);
  }
  timer = setTimeout(tick, INTERVAL_MILLIS);
}

/** Nothing moves while nobody looks, or while somebody is choosing, copying or confirming. */
function tick() {
  const occupied = document.querySelector('dialog[open], tbody input:checked') || !getSelection().isCollapsed;
  if (paused || document.hidden || occupied) timer = setTimeout(tick, 500);
  else refresh();
}

export function togglePause() {
  paused = !paused;
}

export const isPaused = () => paused;
