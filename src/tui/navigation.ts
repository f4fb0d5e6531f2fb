import type {Command} from './commands.js';
import {editorOf} from './editor.js';
import {lineageOf, needsYou} from './rows.js';
import {naturalTab, type Scene} from './scene.js';
import {tabs, type Tab} from './state.js';

const nothing: Command = {type: 'set', view: {}};

/** Moves the selection, or scrolls whatever covers the list. */
export const move = ({view, choices, index}: Scene, by: number): Command => {
  if (view.page || view.zoomed)
    return Math.abs(by) > 1 ? {type: 'scrollBy', pages: by / 10} : {type: 'scrollBy', lines: by};
  const row = choices[Math.max(0, Math.min(choices.length - 1, index + by))];
  return row ? {type: 'select', id: row.session.id} : nothing;
};

export const fold = ({choices, index, view}: Scene): Command => {
  const row = choices[index];
  if (!row) return nothing;
  const {id, parent} = row.session;
  return row.hasChildren && !view.folded.has(id)
    ? {type: 'fold', id, folded: true}
    : {type: 'select', id: parent ?? id};
};

export const unfold = ({session}: Scene): Command =>
  session ? {type: 'fold', id: session.id, folded: false} : nothing;

export const showTab = ({session}: Scene, tab: Tab): Command => ({
  type: 'tab',
  tab: tab === naturalTab(session) ? null : tab,
});

export const stepTab = (scene: Scene, by: number): Command =>
  showTab(scene, tabs.at((tabs.indexOf(scene.tab) + by) % tabs.length) ?? 'screen');

export const nextWaiting = ({sessions, session}: Scene): Command | string => {
  const waiting = sessions.filter(needsYou);
  const next = waiting[(waiting.findIndex(({id}) => id === session?.id) + 1) % waiting.length];
  if (!next) return 'Nobody needs you.';
  return {type: 'reveal', id: next.id, lineage: lineageOf(next.parent, sessions).map(({id}) => id)};
};

/** Undoes one thing at a time, the nearest first. */
export const back = ({view}: Scene): Command => {
  if (view.page) return {type: 'page', page: null};
  if (view.zoomed) return {type: 'set', view: {zoomed: false}};
  return {type: 'set', view: view.filter.text ? {filter: editorOf()} : {history: false, tab: null, scroll: null}};
};
