import {lstatSync} from 'node:fs';
import path from 'node:path';
import {ClawdError} from '../model/errors.js';
import {guardedGit} from './drivers.js';
import {type Checkout, checkoutsOf, readPointer} from './locate.js';
import {entries, type Git} from './run.js';
import {uncommitted} from './status.js';

const operations = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge/head-name': 'rebase',
  'rebase-apply/head-name': 'rebase',
};

/** What git is in the middle of in a checkout. */
export const operationIn = ({gitDir}: Checkout): string | undefined =>
  Object.entries(operations).find(([file]) => readPointer(path.join(gitDir, file)) !== null)?.[1];

export const busyError = (checkout: Checkout): ClawdError =>
  new ClawdError(
    'wrong_state',
    `A ${operationIn(checkout)} is in progress in ${checkout.top}. Finish or abort it first.`,
  );

const isRebasing = ({gitDir}: Checkout, branch: string): boolean =>
  ['merge', 'apply'].some(
    (kind) => readPointer(path.join(gitDir, `rebase-${kind}/head-name`)) === `refs/heads/${branch}`,
  );

/** The checkout that has a branch, if one does. */
export const openTarget = async (repository: string, branch: string): Promise<{top: string; git: Git} | null> => {
  const checkout = checkoutsOf(repository).find((each) => each.branch === branch || isRebasing(each, branch));
  if (!checkout || !kindOf(checkout.top)) return null;
  if (operationIn(checkout)) throw busyError(checkout);
  return {top: checkout.top, git: await guardedGit(checkout, 'main')};
};

const kindOf = (file: string): 'folder' | 'file' | null => {
  try {
    return lstatSync(file).isDirectory() ? 'folder' : 'file';
  } catch {
    return null;
  }
};

const withParents = (file: string): string[] => (file === '.' ? [] : [file, ...withParents(path.dirname(file))]);

/** The local changes and ignored files that moving a checkout from one tree to another would overwrite. */
export const inTheWay = async (
  {top, git}: {top: string; git: Git},
  repo: Git,
  from: string,
  to: string,
): Promise<string[]> => {
  const differing = async (filter: string): Promise<string[]> =>
    entries(await repo(['diff-tree', '-r', '-z', '--name-only', '--no-renames', `--diff-filter=${filter}`, from, to]));
  const [added, altered, local] = await Promise.all([differing('A'), differing('a'), uncommitted(git)]);
  const written = new Set([...added, ...altered]);
  const tracked = new Set(altered);
  const untracked = added
    .flatMap(withParents)
    .filter((file) => !tracked.has(file) && kindOf(path.join(top, file)) === 'file');
  return [...new Set([...local.filter((file) => withParents(file).some((each) => written.has(each))), ...untracked])];
};
