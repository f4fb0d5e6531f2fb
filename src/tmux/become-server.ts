// A program of its own, which turns into the tmux server: the lock and the adoption of orphans survive an exec, but
// not a fork. Its arguments are the tmux program and the instance's paths. Of many started at once, one goes on.
import {rmSync} from 'node:fs';
import path from 'node:path';
import type {Paths} from '../config/paths.js';
import {exec} from '../os/exec.js';
import {tryLock} from '../os/lock.js';
import {idOf} from '../os/processes.js';
import {system} from '../os/system.js';
import {recordServer} from './server-record.js';

const [program = '', pathsText = ''] = process.argv.slice(2);
const paths = JSON.parse(pathsText) as Paths;
const lock = tryLock(path.join(paths.state, 'server.lock'));
const self = system.inspect(process.pid);
if (lock !== null && self) {
  system.adoptOrphans?.();
  for (const socket of [paths.tmuxSocket, paths.socket]) rmSync(socket, {force: true});
  recordServer(paths, {...idOf(self), program});
  exec(program, ['-D', '-u', '-f', '/dev/null', '-S', paths.tmuxSocket], [lock]);
}
