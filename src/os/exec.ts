import {cFunction, errno} from './libc.js';

const fcntl = cFunction('int fcntl(int, int, ...)');
const execv = cFunction('int execv(const char *, const char **)');
const F_SETFD = 2;

/** Replaces this process with a program, which inherits the standard streams and the descriptors in `keep`. */
export const exec = (program: string, args: readonly string[], keep: readonly number[]): never => {
  // Node marks every descriptor close-on-exec.
  for (const fd of [0, 1, 2, ...keep]) fcntl(fd, F_SETFD, 'int', 0);
  execv(program, [program, ...args, null]);
  throw new Error(`Cannot run ${program} (errno ${errno()}).`);
};
