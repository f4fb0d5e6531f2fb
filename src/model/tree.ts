import {byAge, type Session} from './session.js';

/** Finds a session, live or ended. */
export type Lookup = (id: string) => Session | undefined;

/** Nearest first. */
export const ancestorsOf = (session: Session, get: Lookup): Session[] => {
  const parent = session.parent === null ? undefined : get(session.parent);
  return parent ? [parent, ...ancestorsOf(parent, get)] : [];
};

export const isBelow = (session: Session, ancestor: string, get: Lookup): boolean =>
  ancestorsOf(session, get).some(({id}) => id === ancestor);

/** Each parent followed by its children, oldest first. One whose parent is not among them counts as a root. */
export const inTreeOrder = (sessions: Iterable<Session>): Session[] => {
  const sorted = [...sessions].sort(byAge);
  const children = new Map<string | null, Session[]>([
    [null, []],
    ...sorted.map(({id}): [string, Session[]] => [id, []]),
  ]);
  for (const session of sorted) (children.get(session.parent) ?? children.get(null))?.push(session);
  const below = (id: string | null): Session[] =>
    children.get(id)?.flatMap((child) => [child, ...below(child.id)]) ?? [];
  return below(null);
};
