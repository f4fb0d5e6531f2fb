import {readFileSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import type {Paths} from '../config/paths.js';
import type {ProcessId} from '../model/session.js';
import {isAlive} from '../os/processes.js';

/** The tmux server of an instance, and the program that it runs. Its clients must be that same program. */
export type Server = ProcessId & {program: string};

const recordFile = (paths: Paths): string => path.join(paths.run, 'server.json');

export const recordServer = (paths: Paths, server: Server): void =>
  writeFileSync(recordFile(paths), JSON.stringify(server), {mode: 0o600});

export const forgetServer = (paths: Paths): void => rmSync(recordFile(paths), {force: true});

export const runningServer = (paths: Paths): Server | null => {
  try {
    const server = JSON.parse(readFileSync(recordFile(paths), 'utf8')) as Server;
    return isAlive(server) ? server : null;
  } catch {
    return null;
  }
};
