import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {tmux} from 'node-tmux';
import type {Paths} from '../config/paths.js';
import {inspectAll, isAlive} from '../os/processes.js';
import {system} from '../os/system.js';
import {terminate} from '../os/terminate.js';
import {clientFlags, mainSession} from './names.js';
import {forgetServer, type Server} from './server-record.js';

// node-tmux builds shell lines, so the paths reach it as variables, and only names of tmux's own making as words.
const endSessions = async (paths: Paths, {program}: Server): Promise<void> => {
  const options = {
    command: '"${CLAWD_TMUX:-true}" -N -S "$CLAWD_SOCKET"',
    env: {CLAWD_TMUX: program, CLAWD_SOCKET: paths.tmuxSocket},
    timeout: 2000,
  };
  const server = await tmux(options);
  for (const name of await server.listSessions()) if (/^[\w-]+$/.test(name)) await server.killSession(name);
};

/** The windows besides the owner's, or null if tmux does not say. */
export const countWindows = async (paths: Paths, {program}: Server): Promise<number | null> => {
  const args = [...clientFlags(paths), 'list-windows', '-t', `=${mainSession}`, '-F', '#{window_index}'];
  const listing = await promisify(execFile)(program, args, {env: {}, timeout: 2000}).catch(() => null);
  return listing && listing.stdout.split('\n').filter((index) => Number(index) > 0).length;
};

/** Ends the server and every process below it, with no help from the owner. */
export const endServer = async (paths: Paths, server: Server): Promise<void> => {
  // First, while orphans still land under the server.
  await terminate(() => (isAlive(server) ? inspectAll(system.children(server.pid)) : []));
  await endSessions(paths, server).catch(() => {});
  await terminate(() => (isAlive(server) ? inspectAll([server.pid]) : []));
  forgetServer(paths);
};
