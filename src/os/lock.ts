import {closeSync, openSync} from 'node:fs';
import {cFunction} from './libc.js';

const flock = cFunction('int flock(int, int)');
const LOCK_EX = 2;
const LOCK_NB = 4;

/** The descriptor that holds the lock, or null if another process has it. The kernel frees it on any exit. */
export const tryLock = (file: string): number | null => {
  const fd = openSync(file, 'a', 0o600);
  if (flock(fd, LOCK_EX | LOCK_NB) === 0) return fd;
  closeSync(fd);
  return null;
};
