import {setTimeout as sleep} from 'node:timers/promises';
import {isAgent, type Session, type Verdict} from '../../model/session.js';
import {isAlive} from '../../os/processes.js';
import {describePane} from '../../tmux/windows.js';
import type {Core} from '../core.js';
import {nudgeServer, stopSession} from './stop.js';

export const lost = (reason: string): Verdict => ({outcome: 'lost', exitCode: null, reason});

const judgeExit = (session: Session, exitCode: number | null): Verdict => {
  const exited = exitCode === null ? 'was killed by a signal' : `exited with code ${exitCode}`;
  if (isAgent(session) && session.parent !== null) {
    return {outcome: 'failed', exitCode, reason: `It ${exited} and reported no result.`};
  }
  return exitCode === 0
    ? {outcome: 'succeeded', exitCode, reason: null}
    : {outcome: 'failed', exitCode, reason: `It ${exited}.`};
};

/** Ends a running session if its main process has exited. The kernel says whether, and tmux how. */
export const notePane = async (core: Core, id: string): Promise<void> => {
  for (let attempt = 0; ; attempt++) {
    const session = core.store.get(id);
    if (session?.life.state !== 'running') return;
    const {process, pane: paneId} = session.life.host;
    if (!process || isAlive(process)) return;
    if (paneId === null) return stopSession(core, id, {outcome: 'succeeded', exitCode: null, reason: null}, true);
    nudgeServer(core);
    const pane = await describePane(core.tmux, paneId).catch(() => null);
    if (core.store.get(id)?.run !== session.run) return;
    if (pane?.pid !== process.pid) return stopSession(core, id, lost('Its window is gone.'));
    // tmux 3.2a never has a status for a process that was killed.
    if ((pane.dead && pane.exitCode !== null) || attempt === 5) {
      return stopSession(core, id, judgeExit(session, pane.exitCode), true);
    }
    await sleep(2 ** attempt * 2);
  }
};
