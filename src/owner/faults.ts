import {statSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import type {Paths} from '../config/paths.js';
import {type Core, logFault} from '../supervisor/core.js';

const largestLog = 256 * 1024;

export const logCrash = (paths: Paths, error: unknown): void => {
  const file = path.join(paths.state, 'owner.log');
  try {
    const full = (statSync(file, {throwIfNoEntry: false})?.size ?? 0) > largestLog;
    const text = error instanceof Error ? error.stack : String(error);
    writeFileSync(file, `${new Date().toISOString()} ${text}\n`, {flag: full ? 'w' : 'a', mode: 0o600});
  } catch {
    // With a full disk there is nowhere to say it.
  }
};

/** A fault in a view or a watcher is logged. It never takes the gate down. */
export const surviveFaults = (core: Core): void => {
  process.on('uncaughtException', (error) => {
    logCrash(core.paths, error);
    logFault(core, error);
  });
  // The pane can go away at any moment.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
};
