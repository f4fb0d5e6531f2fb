import {ClawdError} from '../model/errors.js';
import {isLive, label, type Session} from '../model/session.js';
import {oneLine} from '../model/text.js';
import type {Core} from './core.js';

/** The session that an id, a whole title or the start of an id names. Of equal titles, a live one is meant. */
export const findSession = ({store}: Core, name: string): Session => {
  const exact = store.get(name);
  if (exact) return exact;
  const byTitle = (session: Session): boolean => session.title === name.normalize();
  const searches = [
    () => store.live().filter(byTitle),
    () => store.all().filter(byTitle),
    () => store.all().filter(({id}) => id.startsWith(name)),
  ];
  for (const search of searches) {
    const [first, ...others] = search();
    if (first && others.length === 0) return first;
    if (first) {
      const some = [first, ...others].slice(-5).map(label).join(', ');
      throw new ClawdError('bad_request', `"${name}" fits ${others.length + 1} sessions, such as ${some}. Give an id.`);
    }
  }
  throw new ClawdError('not_found', `There is no session "${oneLine(name, 80)}". "clawd ls --all" lists them.`);
};

/** A session that is still running in a window. `doing` finishes the sentence "so it cannot be …". */
export const findRunning = (core: Core, name: string, doing: string): Session => {
  const session = findSession(core, name);
  if (session.life.state === 'running' && session.outside === null) return session;
  const why =
    session.outside === null ? (isLive(session) ? `is ${session.life.state}` : 'has ended') : 'runs outside clawd';
  throw new ClawdError('wrong_state', `${label(session)} ${why}, so it cannot be ${doing}.`);
};

/** Every session below this one. */
export const descendantsOf = (core: Core, id: string): Session[] =>
  core.store.childrenOf(id).flatMap((child) => [child, ...descendantsOf(core, child.id)]);

export const liveChildrenOf = ({store}: Core, id: string): Session[] =>
  store.live().filter((session) => session.parent === id);

export const isPaused = ({store}: Core, session: Session): boolean =>
  store.state.paused || Boolean(store.get(session.root)?.account?.paused);
