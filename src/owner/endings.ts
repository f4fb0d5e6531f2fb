import {rmSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {isAlive, signal} from '../os/processes.js';
import type {Core} from '../supervisor/core.js';
import {loseSessions} from '../supervisor/life/recover.js';
import {openOwnerWindow, restartStatus} from '../tmux/owner-window.js';
import {forgetServer} from '../tmux/server-record.js';

const within = (milliseconds: number, work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, sleep(milliseconds)]);

/** The ways in which the owner exits by itself. */
export const handleEndings = (core: Core): void => {
  const {paths, server} = core;
  let ending = false;
  const end = (status: number, first: () => Promise<unknown>) => (): void => {
    if (ending) return;
    ending = true;
    void first()
      .catch(() => {})
      .then(() => within(2000, core.store.save()))
      .then(() => {
        core.events.flush();
        process.exit(status);
      });
  };

  const takeServerDown = async (): Promise<void> => {
    core.shuttingDown = true;
    await core.store.save();
    // Those who wait for the sessions that have just ended get their answers first.
    for (let tries = 0; core.waiters.size > 0 && tries < 100; tries++) await sleep(5);
    if (isAlive(server)) {
      rmSync(paths.socket, {force: true});
      forgetServer(paths);
      signal(server, 'SIGTERM');
    }
  };

  const afterHangUp = async (): Promise<void> => {
    core.shuttingDown = true;
    const answers = await core.tmux.run(['display-message', '-p', 'here']).then(Boolean, () => false);
    // Only this window was closed; the sessions go on under a new owner.
    if (answers) return openOwnerWindow(server.program, paths);
    await within(10_000, loseSessions(core));
    await takeServerDown();
  };

  core.signals.on('stopped', end(0, takeServerDown));
  core.tmux.on('lost', end(0, afterHangUp));
  process.on('SIGHUP', end(0, afterHangUp));
  // After an upgrade, a newer clawd asks this one to make way.
  const restart = end(restartStatus, () => within(2000, Promise.allSettled(core.launches.values())));
  process.on('SIGUSR2', restart).on('SIGTERM', restart);
  // Keys in the pane, before the dashboard has taken it over.
  process.on('SIGINT', () => {}).on('SIGQUIT', () => {});
};
