import path from 'node:path';
import type {Failure} from '../model/errors.js';
import {contains} from '../model/paths.js';
import {isWider, type Level} from '../model/permissions.js';
import {notAllowed} from './authority.js';
import type {Caller} from './caller.js';

export type Place = {cwd: string; repository: string | null};

/** What a request would let a child do. */
export type Reach = {
  /** A plain command, which nobody approves. */
  exec: boolean;
  /** The level asked for, or a custom agent's own. */
  level: Level | null;
  /** Where the child would work, if the request chooses that. */
  place: Place | null;
};

/** An agent below `full` must not get from clawd what its own approvals or sandbox would stop. */
export const isRestricted = ({agent}: Caller): boolean => agent !== null && agent.level !== 'full';

/** The widest level that the caller may ask for. */
export const ceilingOf = (caller: Caller): Level => (caller.agent ? (caller.agent.level ?? 'ask') : 'full');

/** `home` is the place of the caller's root. */
export const checkReach = (caller: Caller, {exec, level, place}: Reach, home: Place): Failure | null => {
  if (!isRestricted(caller)) return null;
  if (exec) return notAllowed('A plain command would run without your approvals. Run it with your own shell tool.');
  const ceiling = ceilingOf(caller);
  if (level && isWider(level, ceiling)) {
    return notAllowed(`That child would have "${level}" permissions, more than your "${ceiling}". Ask for no more.`);
  }
  if (place && !contains(home.cwd, place.cwd) && (home.repository === null || place.repository !== home.repository)) {
    return notAllowed(`${place.cwd} is outside ${home.cwd} and its repository. Keep the task inside it.`);
  }
  return null;
};

/** A checkout runs what the repository's settings name, and an agent can make a repository with any settings. */
export const checkWorktree = (caller: Caller, {repository}: Place, home: Place): Failure | null =>
  isRestricted(caller) && repository !== null && repository !== home.repository
    ? notAllowed(`${repository} is not the repository that your root started in. Dispatch there without --worktree.`)
    : null;

/** `--file` reads on an agent's behalf, so only where any agent reads unasked: its folder, less what is hidden. */
export const checkFile = (caller: Caller, file: string, folder: string): Failure | null => {
  if (!isRestricted(caller)) return null;
  const hidden = path
    .relative(folder, file)
    .split(path.sep)
    .some((part) => part.startsWith('.'));
  return contains(folder, file) && !hidden
    ? null
    : notAllowed(`--file reads only files in ${folder} that are not hidden, not ${file}. Give the text itself.`);
};
