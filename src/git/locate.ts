import {readdirSync, readFileSync, statSync} from 'node:fs';
import path from 'node:path';
import {realPath} from '../config/paths.js';

/** One working tree of a repository. Every path is real and absolute. */
export type Checkout = {
  top: string;
  /** The main checkout, or the repository's own folder where it has none. The same for all of its worktrees. */
  repository: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  gitDir: string;
  commonDir: string;
};

/** One of git's one-line files. An agent may have put a pipe or a huge file there, which must not hold clawd up. */
export const readPointer = (file: string): string | null => {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size < 8192 ? readFileSync(file, 'utf8').replace(/\r?\n$/, '') : null;
  } catch {
    return null;
  }
};

const follow = (folder: string, name: string, prefix: string = ''): string | null => {
  const text = readPointer(path.join(folder, name));
  return text?.startsWith(prefix) ? realPath(path.resolve(folder, text.slice(prefix.length))) : null;
};

const branchAt = (gitDir: string): string | null =>
  // A repository that keeps its refs in a reftable has the placeholder ".invalid" here.
  /^ref: refs\/heads\/([^.].*)$/.exec(readPointer(path.join(gitDir, 'HEAD')) ?? '')?.[1] ?? null;

/** The working tree that the repository itself has on record for one of its `worktrees/NAME` folders. */
const recordedTop = (gitDir: string): string | null => {
  const text = readPointer(path.join(gitDir, 'gitdir'));
  return text === null ? null : realPath(path.dirname(path.resolve(gitDir, text)));
};

const checkoutAt = (top: string): Checkout | null => {
  const gitDir = follow(top, '.git', 'gitdir: ') ?? path.join(top, '.git');
  if (readPointer(path.join(gitDir, 'HEAD')) === null) return null;
  const commonDir = follow(gitDir, 'commondir') ?? gitDir;
  // Anyone can write a .git file, so a worktree belongs to a repository only if that repository says so too.
  const linked = path.dirname(gitDir) === path.join(commonDir, 'worktrees') && recordedTop(gitDir) === top;
  const main = path.basename(commonDir) === '.git' ? path.dirname(commonDir) : commonDir;
  return {top, repository: linked ? main : top, branch: branchAt(gitDir), gitDir, commonDir};
};

/** The checkout that a path is in, found with no process. The path need not exist. */
export const locate = (dir: string): Checkout | null => {
  for (let folder = realPath(dir); ; folder = path.dirname(folder)) {
    const found = checkoutAt(folder);
    if (found || folder === path.dirname(folder)) return found;
  }
};

/** Every checkout of a repository, by its own records alone: the .git file in a worktree is never believed. */
export const checkoutsOf = (repository: string): Checkout[] => {
  const main = checkoutAt(repository);
  const commonDir = main?.commonDir ?? repository;
  const records = path.join(commonDir, 'worktrees');
  const names = statSync(records, {throwIfNoEntry: false})?.isDirectory() ? readdirSync(records) : [];
  const linked = names.flatMap((name) => {
    const gitDir = path.join(records, name);
    const top = recordedTop(gitDir);
    return top === null ? [] : [{top, repository, branch: branchAt(gitDir), gitDir, commonDir}];
  });
  return main ? [main, ...linked] : linked;
};
