import {existsSync} from 'node:fs';
import path from 'node:path';
import {messageOf} from '../model/errors.js';
import {plural} from '../model/text.js';
import {readPointer} from './locate.js';
import {entries, type Git} from './run.js';
import {nameFiles, uncommitted} from './status.js';
import {operationIn} from './target.js';
import {treeOf, trialMerge, wasMerged} from './trial.js';
import {inTurn} from './turns.js';
import {openWork, type Work} from './work.js';
import {checkoutOf, commonDirOf, type Owned, removeWorktree} from './worktree.js';

const isMerged = async ({repo, targetTip}: Work, {worktree}: Owned, commit: string): Promise<boolean> => {
  if (commit === worktree.base) return true;
  if (targetTip === null) {
    // With no branch to go back to, any branch that is not a session's will do.
    const holders = await repo(['for-each-ref', '--format=%(refname)', `--contains=${commit}`, 'refs/heads']);
    return holders.split('\n').some((ref) => /^refs\/heads\/(?!clawd[/-])/.test(ref));
  }
  if (await wasMerged(repo, commit, targetTip)) return true;
  // Squashed or rebased elsewhere, as a forge does: merging it again would change nothing.
  const trial = await trialMerge(repo, targetTip, commit).catch(() => null);
  const [before, after] = await Promise.all([treeOf(repo, worktree.base), treeOf(repo, commit)]);
  return before !== after && trial?.conflicts === null && trial.tree === (await treeOf(repo, targetTip));
};

/** A submodule that was checked out has its own commits and changes, which clawd does not look into. */
const nestedRepositories = async (git: Git, top: string): Promise<string[]> =>
  entries(await git(['ls-files', '-z', '--stage']))
    .filter((entry) => entry.startsWith('160000 '))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .filter((folder) => existsSync(path.join(top, folder, '.git')));

const reasonToKeep = async (owned: Owned, work: Work): Promise<string | null> => {
  const {path: top, branch, target, base} = owned.worktree;
  const record = checkoutOf(owned);
  if (!record && existsSync(top)) return 'git no longer knows it as a worktree';
  if (record && readPointer(path.join(record.gitDir, 'locked')) !== null) return 'it is locked with git worktree lock';
  if (work.files) {
    const operation = operationIn(work.files.checkout);
    if (operation) return `a ${operation} is in progress`;
    const files = await uncommitted(work.files.git, 'normal');
    if (files.length > 0) return `it has uncommitted or untracked files: ${nameFiles(files, 5)}`;
    const nested = await nestedRepositories(work.files.git, top);
    if (nested.length > 0) return `it has a submodule that may hold work: ${nameFiles(nested, 5)}`;
  }
  for (const commit of new Set([work.branchTip, work.head])) {
    if (commit === null || (await isMerged(work, owned, commit))) continue;
    const count = Number(await work.repo(['rev-list', '--count', commit, `^${work.targetTip ?? base}`]));
    const where = commit === work.branchTip ? branch : (record?.branch ?? 'a detached HEAD');
    return `it has ${plural(count, 'unmerged commit')} on ${where}${target === null ? '' : `, not in ${target}`}`;
  }
  return null;
};

/**
 * Removes a worktree and its branch if that loses no work, and otherwise gives the reason to keep it.
 * `inUse` is asked last, just before the removal.
 */
export const cleanWorktree = (owned: Owned, inUse: () => string | null): Promise<string | null> =>
  inTurn(`merge ${owned.repository}`, async () => {
    if (!existsSync(commonDirOf(owned.repository)) && !existsSync(owned.worktree.path)) return null;
    const work = await openWork(owned, 'main');
    const reason = (await reasonToKeep(owned, work)) ?? inUse();
    if (reason === null) await removeWorktree(owned, work.branchTip);
    return reason;
  }).catch((error: unknown) => `it could not be checked or removed: ${messageOf(error)}`);
