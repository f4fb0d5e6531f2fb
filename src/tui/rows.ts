import type {SessionView} from '../protocol/views.js';

export type SessionRow = {
  session: SessionView;
  /** The tree's lines before its mark. */
  branches: string;
  hasChildren: boolean;
  /** What a fold hides. */
  hidden: SessionView[];
};

/** A session, or the heading of a repository or folder. */
export type Row = SessionRow | {heading: string; count: number};

export const isSessionRow = (row: Row): row is SessionRow => 'session' in row;

export const isLive = (session: SessionView): boolean => session.state !== 'ended';

export const needsYou = (session: SessionView): boolean =>
  session.state === 'running' && (session.activity === 'needs_input' || session.stalled);

const groupBy = <Key>(sessions: SessionView[], keyOf: (session: SessionView) => Key): Map<Key, SessionView[]> => {
  const groups = new Map<Key, SessionView[]>();
  for (const session of sessions) {
    const key = keyOf(session);
    const group = groups.get(key);
    if (group) group.push(session);
    else groups.set(key, [session]);
  }
  return groups;
};

const below = (id: string, children: Map<string | null, SessionView[]>): SessionView[] =>
  (children.get(id) ?? []).flatMap((child) => [child, ...below(child.id, children)]);

export const descendantsOf = (id: string, sessions: SessionView[]): SessionView[] =>
  below(
    id,
    groupBy(sessions, (session) => session.parent),
  );

/** A session and those above it, nearest first. */
export const lineageOf = (id: string | null, sessions: SessionView[]): SessionView[] => {
  const session = id === null ? undefined : sessions.find((other) => other.id === id);
  return session ? [session, ...lineageOf(session.parent, sessions)] : [];
};

const searchText = (session: SessionView): string => {
  const {id, title, agent, plan, waitingFor, branch, cwd, outcome, activity, worktree} = session;
  const state = isLive(session) ? activity : outcome;
  return [id, title, agent, plan, waitingFor, branch, worktree?.branch, cwd, state].join('\n').toLowerCase();
};

export const matches = (session: SessionView, filter: string): boolean => {
  const text = searchText(session);
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
};

const withAncestors = (wanted: SessionView[], sessions: SessionView[]): SessionView[] => {
  const parents = new Map(sessions.map(({id, parent}) => [id, parent]));
  const kept = new Set<string>();
  for (const session of wanted) {
    for (let id: string | null | undefined = session.id; id && !kept.has(id); id = parents.get(id)) kept.add(id);
  }
  return sessions.filter(({id}) => kept.has(id));
};

/** The tree in the order given, so that no row moves when a session changes. A filter sees through folds. */
export const buildRows = (all: SessionView[], folded: ReadonlySet<string>, filter: string): Row[] => {
  const filtered = filter.trim() !== '';
  const sessions = filtered
    ? withAncestors(
        all.filter((session) => matches(session, filter)),
        all,
      )
    : all;
  const ids = new Set(sessions.map(({id}) => id));
  const children = groupBy(sessions, ({parent}) => (parent !== null && ids.has(parent) ? parent : null));
  const rowsOf = (session: SessionView, branches: string, indent: string): Row[] => {
    const own = children.get(session.id) ?? [];
    const row = {session, branches, hasChildren: own.length > 0, hidden: []};
    if (!filtered && folded.has(session.id)) return [{...row, hidden: below(session.id, children)}];
    const last = own.at(-1);
    return [
      row,
      ...own.flatMap((child) =>
        child === last ? rowsOf(child, `${indent}╰ `, `${indent}  `) : rowsOf(child, `${indent}├ `, `${indent}│ `),
      ),
    ];
  };
  const places = groupBy(children.get(null) ?? [], (root) => root.repository ?? root.cwd);
  return [...places].flatMap(([heading, roots]) => {
    const rows = roots.flatMap((root) => rowsOf(root, '', ''));
    return places.size > 1 ? [{heading, count: rows.length}, ...rows] : rows;
  });
};
