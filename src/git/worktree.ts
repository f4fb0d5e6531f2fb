import {execFile} from 'node:child_process';
import {existsSync} from 'node:fs';
import {mkdir, rm} from 'node:fs/promises';
import path from 'node:path';
import {promisify} from 'node:util';
import {realPath} from '../config/paths.js';
import {ClawdError} from '../model/errors.js';
import {contains} from '../model/paths.js';
import type {Worktree} from '../model/session.js';
import {copyIncluded} from './include.js';
import {type Checkout, checkoutsOf, locate} from './locate.js';
import type {WorktreePlan} from './plan.js';
import {gitAt, gitFailure, gitIn, gitOf} from './run.js';
import {inTurn} from './turns.js';

/** A session's worktree, and the repository that clawd recorded for it before the agent ran. */
export type Owned = {repository: string; worktree: Worktree};

export const commonDirOf = (repository: string): string => {
  const main = locate(repository);
  return main?.top === repository ? main.commonDir : repository;
};

/** The worktree as its repository records it, whether or not its folder is still there. */
export const checkoutOf = ({repository, worktree}: Owned): Checkout | undefined =>
  checkoutsOf(repository).find(({top}) => top === worktree.path);

/**
 * Deletes a worktree with whatever is in it, and its branch if that is still at `tip`.
 * `git worktree remove` is not used: it would run git in the worktree by the .git file that it finds there.
 */
export const removeWorktree = async (owned: Owned, tip: string | null): Promise<void> => {
  const {path: top, branch} = owned.worktree;
  const commonDir = commonDirOf(owned.repository);
  // Node would take on every file at once, which fills its memory and holds up the store's writes.
  await promisify(execFile)('rm', ['-rf', '--', top], {cwd: '/'});
  await inTurn(commonDir, async () => {
    const record = checkoutOf(owned)?.gitDir;
    if (record) await rm(record, {recursive: true, force: true});
    if (tip === null || checkoutsOf(owned.repository).some((other) => other.branch === branch)) return;
    await gitOf(commonDir).attempt(['update-ref', '-d', `refs/heads/${branch}`, tip]);
  });
};

/** Makes the planned worktree and branch. If it fails, neither is left. */
export const createWorktree = async ({worktree, cwd, checkout}: WorktreePlan): Promise<void> => {
  const {path: top, branch, base} = worktree;
  const owned = {repository: checkout.repository, worktree};
  if (existsSync(top)) throw new ClawdError('git_failed', `${top} is in the way of the new worktree. Try again.`);
  let ownsBranch = false;
  try {
    await mkdir(path.dirname(top), {recursive: true, mode: 0o700});
    // Git fails on another worktree's half-written record, so records are made in turn. The slow part is not.
    const args = ['worktree', 'add', '--quiet', '--no-checkout', '--detach', top, base];
    const added = await inTurn(checkout.commonDir, () => gitAt(checkout).attempt(args));
    if (!added.ok) throw gitFailure('Making the worktree', added);
    const filled = await gitIn(top).attempt(['checkout', '--quiet', '--force', '--no-track', '-b', branch, base, '--']);
    ownsBranch = !/branch named .* already exists/.test(filled.stderr);
    if (!filled.ok) throw gitFailure('Making the worktree', filled);
    if (!contains(top, realPath(cwd))) {
      throw new ClawdError(
        'bad_request',
        `In the base commit, ${path.relative(top, cwd)} is a link out of the repository. Choose another --cwd.`,
      );
    }
    // The caller's folder may be untracked, or newer than the base.
    if (cwd !== top) await mkdir(cwd, {recursive: true});
    await copyIncluded(checkout, top);
  } catch (error) {
    await removeWorktree(owned, ownsBranch ? base : null);
    throw error;
  }
};
