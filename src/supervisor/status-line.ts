import {timeLeft} from '../model/clock.js';
import {formatDuration, minute} from '../model/duration.js';
import {has, type Session} from '../model/session.js';
import {statusWriter} from '../tmux/status-line.js';
import type {Core} from './core.js';
import {needsPerson} from './meters.js';

const factsOf = ({store}: Core, session: Session): string[] => {
  const {agent, clock, parent, takenOver, worktree} = session;
  const left = clock && timeLeft(clock, Date.now());
  return [
    agent,
    has(session, 'keptOpen') && 'has reported',
    takenOver ? 'yours' : left !== null && `${formatDuration(Math.ceil(left / minute) * minute)} left`,
    parent !== null && `for ${store.get(parent)?.title ?? parent}`,
    worktree?.branch,
  ].filter((fact) => typeof fact === 'string');
};

/** Gives a function that tells tmux what each session's status line says, and where the "next" key leads. */
export const statusLineOf = (core: Core): (() => void) => {
  const changes = statusWriter();
  return () => {
    const shown = core.store.live().flatMap((session) => {
      const window = core.runtimes.get(session.id)?.window;
      return window
        ? [{window, title: session.title, facts: factsOf(core, session), waiting: needsPerson(session)}]
        : [];
    });
    const commands = changes(shown);
    // A window may have closed meanwhile.
    if (commands.length > 0) void Promise.allSettled(core.tmux.send(...commands));
  };
};
