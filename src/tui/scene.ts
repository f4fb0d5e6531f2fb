import type {Overview, Viewer} from '../protocol/desk.js';
import type {SessionView} from '../protocol/views.js';
import {buildRows, isLive, isSessionRow, lineageOf, matches, type Row, type SessionRow} from './rows.js';
import type {Tab, View} from './state.js';

/** All that a key or a view may look at. */
export type Scene = {
  view: View;
  overview: Overview;
  viewer: Viewer;
  now: number;
  /** The overview's sessions, and the older ones while history is shown. */
  sessions: SessionView[];
  rows: Row[];
  /** The rows that can be selected, and the one that is. */
  choices: SessionRow[];
  index: number;
  session: SessionView | undefined;
  tab: Tab;
};

type Facts = Pick<Scene, 'view' | 'overview' | 'viewer' | 'now' | 'sessions'>;

export const naturalTab = (session: SessionView | undefined): Tab =>
  !session || isLive(session) ? 'screen' : 'result';

/** The selection is held by id. If that row is gone, it falls to a match, an ancestor or the same place. */
const indexIn = (choices: SessionRow[], {view, sessions}: Facts, previous: Scene | undefined): number => {
  const find = (id: string | null): number => choices.findIndex(({session}) => session.id === id);
  const own = find(view.selected);
  const filter = view.filter.text;
  if (filter.trim() !== '' && filter !== previous?.view.filter.text) {
    const held = choices[own];
    return held && matches(held.session, filter) ? own : choices.findIndex((row) => matches(row.session, filter));
  }
  if (own !== -1) return own;
  const ancestor = lineageOf(view.selected, sessions).find(({id}) => find(id) !== -1);
  return ancestor ? find(ancestor.id) : Math.min(Math.max(0, previous?.index ?? 0), choices.length - 1);
};

export const buildScene = (facts: Facts, previous?: Scene): Scene => {
  const {view, sessions} = facts;
  const same =
    previous?.sessions === sessions &&
    previous.view.folded === view.folded &&
    previous.view.filter.text === view.filter.text;
  const rows = same ? previous.rows : buildRows(sessions, view.folded, view.filter.text);
  const choices = same ? previous.choices : rows.filter(isSessionRow);
  const index = indexIn(choices, facts, previous);
  const session = choices[index]?.session;
  return {...facts, rows, choices, index, session, tab: view.tab ?? naturalTab(session)};
};
