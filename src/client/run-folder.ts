import {lstatSync} from 'node:fs';
import type {Paths} from '../config/paths.js';
import {ClawdError} from '../model/errors.js';

/** Under /tmp another user could have made the sockets' folder first, and would then be sent environments. */
export const checkRunFolder = ({run, state}: Paths): void => {
  const stats = run === state ? undefined : lstatSync(run, {throwIfNoEntry: false});
  if (stats && (!stats.isDirectory() || stats.uid !== process.getuid?.())) {
    throw new ClawdError(
      'unreachable',
      `${run} belongs to another user. Have it removed, or set a shorter CLAWD_HOME.`,
    );
  }
};
