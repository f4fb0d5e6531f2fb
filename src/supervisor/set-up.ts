import {existsSync, writeFileSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import {realPath, sessionFolder} from '../config/paths.js';
import type {WorktreePlan} from '../git/plan.js';
import type {Session} from '../model/session.js';
import {shellQuote} from '../model/text.js';
import type {Core} from './core.js';

/** Exists until a worktree's set-up command has succeeded. */
const pendingFile = ({paths}: Core, {id}: Session): string => path.join(sessionFolder(paths, id), 'setting-up');

// The agent replaces the shell, so it keeps the pane's pid.
const script = `printf 'clawd: setting up with %s\\n' "$3"
(cd -- "$2" && eval "$3") || exit
command -p rm -f -- "$1" && shift 3 && exec "$@"`;

/** Puts the set-up command that the user's settings give for the repository, if any, before a session's own. */
export const withSetUp = (
  core: Core,
  session: Session,
  {checkout, worktree}: WorktreePlan,
  command: string[],
): string[] => {
  const [, setUp] =
    Object.entries(core.settings.worktrees.setup).find(([folder]) =>
      [checkout.repository, checkout.top].includes(realPath(folder.replace(/^~(?=\/|$)/, () => homedir()))),
    ) ?? [];
  if (!setUp) return command;
  const pending = pendingFile(core, session);
  writeFileSync(pending, '');
  return ['/bin/sh', '-c', script, 'clawd', pending, worktree.path, setUp.map(shellQuote).join(' '), ...command];
};

const isSettingUp = (core: Core, session: Session): boolean =>
  session.worktree !== null && session.run === 1 && existsSync(pendingFile(core, session));

/**
 * Calls back with the moment at which a session's own program started: at once, or when its set-up has finished.
 * An agent that is watched before then would be taken to be stuck at a dialog.
 */
export const afterSetUp = (core: Core, session: Session, then: (startedAt: number) => void): void => {
  const look = (since: number): void => {
    const now = Date.now();
    if (!core.runtimes.has(session.id)) return;
    if (isSettingUp(core, session)) setTimeout(look, 200, now).unref();
    else then(since);
  };
  look(session.startedAt);
};

/** Whether a stopping session never got past its set-up. If that failed by itself, its verdict now says so. */
export const setUpFailed = (core: Core, session: Session): boolean => {
  if (!isSettingUp(core, session)) return false;
  const {life} = core.store.require(session.id);
  if (life.state === 'stopping' && life.verdict.outcome === 'failed') {
    const code = life.verdict.exitCode === null ? '' : ` with code ${life.verdict.exitCode}`;
    const reason = `The set-up command in worktrees.setup failed${code}, so the task never started and its worktree was removed.`;
    core.store.update(session.id, {life: {...life, verdict: {...life.verdict, reason}}});
  }
  return true;
};
