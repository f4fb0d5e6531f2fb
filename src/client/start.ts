import {spawn} from 'node:child_process';
import {chmodSync, existsSync, mkdirSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import type {Paths} from '../config/paths.js';
import {ClawdError, messageOf} from '../model/errors.js';
import type {Status} from '../protocol/replies.js';
import {endServer} from '../tmux/end-server.js';
import {openOwnerWindow} from '../tmux/owner-window.js';
import {findTmux} from '../tmux/program.js';
import {runningServer, type Server} from '../tmux/server-record.js';
import {ask} from './ask.js';
import {writeLaunchers} from './launchers.js';
import {checkRunFolder} from './run-folder.js';

const startWithin = 20_000;

const prepareFolders = (paths: Paths): void => {
  try {
    for (const folder of [paths.state, paths.run]) {
      mkdirSync(folder, {recursive: true, mode: 0o700});
      checkRunFolder(paths);
      chmodSync(folder, 0o700);
    }
    writeLaunchers(paths);
  } catch (error) {
    throw new ClawdError('store_failed', `Cannot set up ${paths.state}: ${messageOf(error)}`);
  }
};

const spawnServer = async (paths: Paths, giveUpAt: number): Promise<{server: Server; ours: boolean}> => {
  const {program} = await findTmux(process.env.PATH);
  for (;;) {
    // The server hands its environment to every pane, so it gets next to none.
    const child = spawn(process.execPath, [path.join(CLAWD_DIST, 'server.cjs'), program, JSON.stringify(paths)], {
      env: {PATH: `${process.env.PATH ?? ''}:/usr/bin:/bin`, SHELL: '/bin/sh'},
      cwd: '/',
      detached: true,
      stdio: 'ignore',
    });
    child.unref();
    // One that lost the lock exits with 0. The winner may be another starter's, or a server that is just ending.
    while (child.exitCode === null && Date.now() < giveUpAt) {
      const server = runningServer(paths);
      if (server) return {server, ours: server.pid === child.pid};
      await sleep(4);
    }
    if (child.exitCode !== 0) {
      throw new ClawdError('launch_failed', `${program} did not start as a server. Run "clawd doctor" to see why.`);
    }
  }
};

const tryStatus = (paths: Paths): Promise<Status | null> =>
  ask('status', {}, {paths, patience: 0}).catch((error: unknown) => {
    const comesUp = error instanceof ClawdError && error.code === 'unreachable' && !/sandbox|user/.test(error.message);
    if (comesUp) return null;
    throw error;
  });

/** The status of the supervisor, which is started if need be. Any number of callers may do this at once. */
export const ensureRunning = async (paths: Paths): Promise<Status> => {
  const running = await tryStatus(paths);
  if (running) return running;
  prepareFolders(paths);
  const giveUpAt = Date.now() + startWithin;
  const found = runningServer(paths);
  const {server, ours} = found ? {server: found, ours: false} : await spawnServer(paths, giveUpAt);
  try {
    for (let openAt = 0, tries = 0; Date.now() < giveUpAt; await sleep(4)) {
      if (!runningServer(paths)) {
        if (!ours) return await ensureRunning(paths);
        break;
      }
      if (Date.now() >= openAt && existsSync(paths.tmuxSocket)) {
        await openOwnerWindow(server.program, paths);
        // The socket exists a moment before the server listens, so the first try can be too early.
        openAt = Date.now() + 100 * 2 ** tries++;
      }
      const status = await tryStatus(paths);
      if (status) return status;
    }
    throw new ClawdError('launch_failed', `The supervisor did not start. ${paths.state}/owner.log may say why.`);
  } catch (error) {
    if (ours) await endServer(paths, server);
    throw error;
  }
};
