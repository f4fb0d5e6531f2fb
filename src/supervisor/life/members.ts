import {hostOf, type Session} from '../../model/session.js';
import {inspectAll, isAlive, isSame} from '../../os/processes.js';
import {system} from '../../os/system.js';
import {terminate} from '../../os/terminate.js';
import type {ProcessInfo} from '../../os/types.js';
import type {Stray} from '../../protocol/views.js';
import type {Core} from '../core.js';
import {sessionOf} from '../identify.js';
import {markerOf} from '../marker.js';

const hasOrphanage = (core: Core): boolean => system.adoptOrphans !== undefined && isAlive(core.server);

/** The processes that may have come from a session and lost their parent. */
const orphans = (core: Core): ProcessInfo[] => {
  if (!hasOrphanage(core)) return inspectAll(system.allPids()).filter(({zombie}) => !zombie);
  const panes = new Set([process.ppid, ...core.store.live().map((session) => hostOf(session)?.process?.pid)]);
  // Those in the server's own POSIX session are its helpers.
  return inspectAll(system.children(core.server.pid).filter((pid) => !panes.has(pid))).filter(
    ({session, zombie}) => session !== core.server.pid && !zombie,
  );
};

/** Ends every process of a session: its pane's, and each that is tied to it by ancestry, POSIX session or marker. */
export const endProcesses = (core: Core, session: Session): Promise<void> => {
  const leader = hostOf(session)?.process;
  return terminate((sessions) => {
    const holder = leader ? system.inspect(leader.pid) : null;
    const main = holder && isSame(holder, leader) ? [holder] : [];
    // The leader's number names its POSIX session only if nothing else can have taken that number since.
    const own = main.length > 0 || (!holder && isAlive(core.server)) ? leader?.pid : undefined;
    const tied = (info: ProcessInfo): boolean =>
      info.session === own ||
      sessions.has(info.session) ||
      (session.marker !== null && markerOf(core, info.pid) === session.marker);
    return [...main, ...orphans(core).filter(tied)];
  });
};

const strayProcesses = (core: Core): ProcessInfo[] =>
  orphans(core).filter(
    (info) => sessionOf(core, hasOrphanage(core) ? [info, {...info, ...core.server}] : [info]) === 'stray',
  );

/** Processes that came from a session and belong to no live one. */
export const findStrays = (core: Core): Stray[] =>
  core.opening.size > 0 ? [] : strayProcesses(core).map(({pid, name}) => ({pid, name}));

export const endStrays = (core: Core): Promise<void> => terminate(() => strayProcesses(core));
