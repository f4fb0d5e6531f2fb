// The owner: the one process that joins the supervisor and the dashboard. It runs in window 0.
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {resolvePaths} from '../config/paths.js';
import {tryLock} from '../os/lock.js';
import {isAlive} from '../os/processes.js';
import {boot} from '../supervisor/boot.js';
import type {Core} from '../supervisor/core.js';
import {answer} from '../supervisor/socket/answer.js';
import {listen} from '../supervisor/socket/listen.js';
import {Control} from '../tmux/control.js';
import {runningServer} from '../tmux/server-record.js';
import {showWhenWatched} from './dashboard.js';
import {handleEndings} from './endings.js';
import {logCrash, surviveFaults} from './faults.js';

const paths = resolvePaths();

const main = async (): Promise<void> => {
  const server = runningServer(paths);
  if (!server) return process.exit(0);
  // The owner of an earlier server may still be ending its sessions.
  while (tryLock(path.join(paths.state, 'owner.lock')) === null) await sleep(20);
  const tmux = new Control(server.program, paths);

  // An unusable state or settings file is told to each caller, and each call tries again.
  let booting: Promise<Core> | null = null;
  let booted = false;
  const supervisor = (): Promise<Core> =>
    (booting ??= boot(paths, server, tmux).then(
      (core) => {
        booted = true;
        surviveFaults(core);
        handleEndings(core);
        showWhenWatched(core);
        return core;
      },
      (error: unknown) => {
        booting = null;
        throw error;
      },
    ));
  tmux.on('lost', () => booted || process.exit(isAlive(server) ? 1 : 0));

  await supervisor().catch(() => {});
  await listen(paths.socket, async (exchange) => answer(await supervisor(), exchange));
};

main().catch((error: unknown) => {
  logCrash(paths, error);
  process.exit(1);
});
