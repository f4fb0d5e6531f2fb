import {minute} from '../../model/duration.js';
import {isLive, type Session} from '../../model/session.js';
import {removeSessionFiles} from '../../store/session-files.js';
import {type Core, logFault} from '../core.js';

const endOf = ({life}: Session): number => (life.state === 'ended' ? life.endedAt : Infinity);

/**
 * Forgets the sessions that ended before `until` and are too old or too many, and gives their number. One with an
 * unread result or a worktree stays, and so does everything above a session that stays.
 */
export const pruneHistory = ({store, settings, paths}: Core, until: number): number => {
  const {keep, age} = settings.history;
  const oldest = Date.now() - age;
  const ended = store
    .all()
    .filter((session) => !isLive(session))
    .sort((left, right) => endOf(right) - endOf(left));
  const expired = ended.filter(
    (session, index) =>
      (index >= keep || endOf(session) < oldest) && endOf(session) <= until && !session.unread && !session.worktree,
  );
  let pruned = 0;
  for (const {id} of expired.sort((left, right) => right.depth - left.depth)) {
    if (store.childrenOf(id).length > 0) continue;
    store.remove(id);
    removeSessionFiles(paths, id);
    pruned++;
  }
  return pruned;
};

const interval = 10 * minute;

/** Prunes at the start and as sessions end. Each pruning rewrites the history file, so it is not done for each. */
export const keepHistory = (core: Core): void => {
  let last = 0;
  const prune = (): void => {
    if (Date.now() - last < interval) return;
    last = Date.now();
    try {
      pruneHistory(core, last - interval);
    } catch (error) {
      logFault(core, error);
    }
  };
  prune();
  core.store.subscribe((changes) => changes.some(({after}) => !isLive(after)) && prune());
};
