import {setTimeout as sleep} from 'node:timers/promises';
import type {ProcessId} from '../model/session.js';
import {inspectAll, isSame, signal, withDescendants} from './processes.js';
import type {ProcessInfo} from './types.js';

/** From TERM to KILL. */
export const grace = 2000;

/**
 * Ends what `find` names and all below it: TERM, a grace, then KILL, until two looks in a row find nothing.
 * A process that was seen once is followed even after it has lost its parent.
 * `find` is given the POSIX sessions of those seen so far.
 */
export const terminate = async (find: (sessions: ReadonlySet<number>) => ProcessInfo[]): Promise<void> => {
  const seen = new Map<number, ProcessId>();
  const sessions = new Set<number>();
  const look = (): ProcessInfo[] => {
    const followed = inspectAll([...seen.keys()]).filter((info) => isSame(info, seen.get(info.pid)));
    return withDescendants([...followed, ...find(sessions)]).filter(({pid}) => pid !== process.pid);
  };
  const began = performance.now();
  for (let pause = 2; ; pause = Math.min(pause * 1.5, performance.now() - began < 2 * grace ? 50 : 1000)) {
    let members = look();
    if (members.length === 0) members = look();
    if (members.length === 0) return;
    const late = performance.now() - began >= grace;
    for (const member of members) {
      if (late) signal(member, 'SIGKILL');
      else if (!isSame(member, seen.get(member.pid))) {
        signal(member, 'SIGTERM');
        signal(member, 'SIGCONT');
      }
      seen.set(member.pid, member);
      sessions.add(member.session);
    }
    await sleep(pause);
  }
};
