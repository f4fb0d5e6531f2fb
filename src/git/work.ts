import {existsSync} from 'node:fs';
import {ClawdError} from '../model/errors.js';
import {guardedGit} from './drivers.js';
import type {Checkout} from './locate.js';
import {commitOf, type Git, gitOf} from './run.js';
import {checkoutOf, commonDirOf, type Owned} from './worktree.js';

/** What there is now of a session's worktree. */
export type Work = {
  /** Git for commits and refs. */
  repo: Git;
  /** Null if its folder has gone. */
  files: {checkout: Checkout; git: Git} | null;
  /** Where the worktree's HEAD is. An agent may have left its branch. */
  head: string | null;
  branchTip: string | null;
  targetTip: string | null;
};

export const openWork = async (owned: Owned, filters: 'off' | 'main'): Promise<Work> => {
  const {path: top, branch, target} = owned.worktree;
  const commonDir = commonDirOf(owned.repository);
  if (!existsSync(commonDir))
    throw new ClawdError('not_found', `The repository ${owned.repository} has gone or moved.`);
  const repo = gitOf(commonDir);
  const checkout = checkoutOf(owned);
  const [branchTip, targetTip, head, git] = await Promise.all([
    commitOf(repo, `refs/heads/${branch}`),
    target === null ? null : commitOf(repo, `refs/heads/${target}`),
    checkout ? commitOf(repo.with({GIT_DIR: checkout.gitDir, GIT_COMMON_DIR: commonDir}), 'HEAD') : null,
    checkout && existsSync(top) ? guardedGit(checkout, filters) : null,
  ]);
  return {repo, files: checkout && git ? {checkout, git} : null, head: head ?? branchTip, branchTip, targetTip};
};

export const headOf = ({head}: Work, {worktree}: Owned): string => {
  if (head !== null) return head;
  throw new ClawdError('not_found', `The worktree and its branch ${worktree.branch} have been removed.`);
};
