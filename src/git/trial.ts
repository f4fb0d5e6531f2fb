import {ClawdError} from '../model/errors.js';
import {entries, type Git, gitFailure, isAncestor} from './run.js';

/** The last line of a squashed commit, by which the work is later known to be merged. */
export const squashTrailer = (head: string): string => `Squashed-from: ${head}`;

export const treeOf = (repo: Git, commit: string): Promise<string> => repo(['rev-parse', `${commit}^{tree}`]);

/** Merges two commits with no working tree and no change to any ref. */
export const trialMerge = async (
  repo: Git,
  ours: string,
  theirs: string,
): Promise<{tree: string; conflicts: string[] | null}> => {
  if (await isAncestor(repo, ours, theirs)) return {tree: await treeOf(repo, theirs), conflicts: null};
  const ran = await repo.attempt(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs]);
  if (ran.stderr.startsWith('usage: git merge-tree')) {
    throw new ClawdError('git_failed', 'Merging branches that have both moved needs git 2.38 or newer. Upgrade git.');
  }
  const [tree, ...conflicts] = entries(ran.stdout);
  if (tree === undefined) throw gitFailure('Merging', ran);
  return {tree, conflicts: ran.ok ? null : conflicts};
};

/** Whether the target has a commit, as it is or squashed by clawd. */
export const wasMerged = async (repo: Git, head: string, targetTip: string): Promise<boolean> =>
  (await isAncestor(repo, head, targetTip)) ||
  (await repo(['rev-list', '-1', '--fixed-strings', `--grep=${squashTrailer(head)}`, `${head}..${targetTip}`])) !== '';
