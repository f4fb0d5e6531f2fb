import {reminders} from '../../agents/brief.js';
import {speechOf} from '../../agents/resolve.js';
import {isTypedIn} from '../../model/clock.js';
import {has, isLive, label, type Session, withFlag, withoutFlag} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {type Core, logEvent} from '../core.js';
import {isPaused, liveChildrenOf} from '../find.js';
import {remind, tellParent, waitingFor} from './mailbox.js';

/** An agent is idle for a moment between a turn and the queued one that follows it. */
const idleFor = 1500;
/** One that has just started is idle too, until it takes up its brief. But its first turn may be over unseen. */
const idleAtStartFor = 15_000;
/** A parent that dispatches one task after another has not finished in between. */
const finishedFor = 500;

const hasReasonToRest = (core: Core, session: Session): boolean =>
  session.report !== null ||
  session.takenOver ||
  isTypedIn(session, Date.now()) ||
  isPaused(core, session) ||
  (session.subagents?.running ?? 0) > 0 ||
  liveChildrenOf(core, session.id).length > 0 ||
  waitingFor(core, session).length > 0;

const noteIdle = (core: Core, id: string): void => {
  const session = core.store.get(id);
  if (session?.life.state !== 'running' || session.activity !== 'idle' || hasReasonToRest(core, session)) return;
  if (!has(session, 'reminded')) {
    core.store.update(id, withFlag(session, 'reminded'));
    return remind(core, session, reminders.idle(speechOf(session.agent)));
  }
  // It has been reminded, and still chooses to wait for its command, whose end will wake it.
  if (core.runtimes.get(id)?.background) return;
  core.store.update(id, withFlag(session, 'stalled'));
  const words = core.runtimes.get(id)?.lastWords;
  const said = words ? ` Its last words: ${oneLine(words, 1000)}` : '';
  logEvent(core, 'stalled', session, `has stalled with no result.${said}`);
  tellParent(
    core,
    session,
    'stalled',
    `Your child ${label(session)} has stalled with no result. Send it a message, or close it.${said}`,
  );
};

const noteDialog = (core: Core, session: Session): void => {
  const what = session.waitingFor ? `: ${session.waitingFor}` : '';
  logEvent(core, 'needs_input', session, `needs you${what}`);
  tellParent(
    core,
    session,
    'needs_input',
    `Your child ${label(session)} needs the person${what}. They have been alerted; wait again.`,
  );
};

const noteFinished = (core: Core, id: string): void => {
  const root = core.store.get(id);
  if (!root || core.shuttingDown || core.store.live().some((session) => session.root === id && session.id !== id))
    return;
  logEvent(core, 'tree_finished', root, 'has no live children left');
};

/** Notices when a session needs the person, goes idle with no result, or is the last of its tree to end. */
export const watchAttention = (core: Core): void => {
  const timers = new Map<string, NodeJS.Timeout>();
  const debounce = (key: string, delay: number, then: () => void): void => {
    clearTimeout(timers.get(key));
    timers.set(
      key,
      setTimeout(() => timers.delete(key) && then(), delay),
    );
  };
  core.store.subscribe((changes) => {
    for (const {before, after} of changes) {
      const {id, activity, root} = after;
      if (after.parent !== null && before && isLive(before) && !isLive(after)) {
        debounce(`tree ${root}`, finishedFor, () => noteFinished(core, root));
      }
      if (after.life.state !== 'running' || activity === before?.activity) continue;
      if (activity === 'needs_input') noteDialog(core, after);
      if (activity === 'working' && has(after, 'stalled')) core.store.update(id, (now) => withoutFlag(now, 'stalled'));
      if (activity === 'idle' && after.parent !== null) {
        debounce(id, before?.activity === 'unknown' ? idleAtStartFor : idleFor, () => noteIdle(core, id));
      }
    }
  });
};
