import path from 'node:path';
import {launcherPath, type Paths} from '../config/paths.js';
import type {Environment} from '../model/session.js';
import {builtInAgents} from './built-in.js';

export const markerVariable = 'CLAWD_MARKER';

// These describe the caller's terminal, shell or session, and would mislead its child.
const callersOwn =
  /^(TERM|TERM_PROGRAM(_VERSION)?|TMUX(_PANE)?|STY|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_|CLAWD_(SESSION|MARKER|HOME|BRIEF_FILE))$/;

/** The agent whose own variables an environment carries. */
export const agentMarkedIn = (env: Environment): string | undefined =>
  builtInAgents.find(({marks}) => marks.some((name) => env[name]))?.name;

/** The caller's PATH, with clawd's launcher first. */
export const sessionPath = (caller: Environment, paths: Paths): string => {
  const bin = path.dirname(launcherPath(paths));
  return [bin, ...(caller.PATH ?? process.env.PATH ?? '').split(':').filter((folder) => folder !== bin)].join(':');
};

/** The caller's environment as a session gets it: with the user's settings, and without the caller's identity. */
export const sessionEnvironment = (caller: Environment, paths: Paths, own: Environment): Environment => {
  const identity = new Set(builtInAgents.flatMap((agent) => agent.identity));
  const inherited = Object.entries(caller).filter(([name]) => !callersOwn.test(name) && !identity.has(name));
  return {
    ...Object.fromEntries(inherited),
    PATH: sessionPath(caller, paths),
    ...(paths.home ? {CLAWD_HOME: paths.home} : {}),
    ...own,
  };
};
