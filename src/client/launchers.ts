import {mkdirSync, renameSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {installedBinary, launcherPath, ownerScript, type Paths} from '../config/paths.js';
import {shellQuote} from '../model/text.js';

// These keep the owner's memory flat while it draws: a small young generation, an old one that is collected before it
// has grown much, and one helper thread, since each would keep an allocation arena of its own.
const ownerFlags = ['--max-semi-space-size=1', '--heap-growing-percent=20', '--v8-pool-size=1'];

const writeScript = (file: string, lines: string[]): void => {
  const draft = `${file}.${process.pid}`;
  mkdirSync(path.dirname(file), {recursive: true, mode: 0o700});
  writeFileSync(draft, ['#!/bin/sh', ...lines, ''].join('\n'), {mode: 0o700});
  renameSync(draft, file);
};

/** Points an instance at this installation and this Node: its owner, and the `clawd` on its sessions' PATH. */
export const writeLaunchers = (paths: Paths): void => {
  const node = (...args: string[]): string => `exec ${[process.execPath, ...args].map(shellQuote).join(' ')}`;
  writeScript(ownerScript(paths), [node(...ownerFlags, path.join(CLAWD_DIST, 'owner.cjs'))]);
  writeScript(launcherPath(paths), [
    // So that a call with an emptied environment still reaches the instance that it belongs to.
    ...(paths.home ? [`[ -n "$CLAWD_HOME" ] || export CLAWD_HOME=${shellQuote(paths.home)}`] : []),
    `${node(installedBinary())} "$@"`,
  ]);
};
