import {oneLine} from '../model/text.js';
import {entries, type Git} from './run.js';

/** The paths that differ from HEAD or are untracked. It never enters a nested repository, which has its own settings. */
export const uncommitted = async (git: Git, untracked: 'all' | 'normal' = 'all'): Promise<string[]> => {
  const args = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty', `-u${untracked}`];
  return [...new Set(entries(await git(args)).map((entry) => entry.slice(3)))];
};

/** The paths that a merge in progress has left in conflict. */
export const unmerged = async (git: Git): Promise<string[]> => [
  ...new Set(entries(await git(['ls-files', '-z', '--unmerged'])).map((entry) => entry.slice(entry.indexOf('\t') + 1))),
];

/** The paths that differ between two commits or trees. */
export const changedBetween = async (git: Git, from: string, to: string): Promise<string[]> =>
  entries(await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]));

/** Paths for a sentence. */
export const nameFiles = (files: readonly string[], most: number = 20): string =>
  files
    .slice(0, most)
    .map((file) => oneLine(file, 200))
    .join(', ') + (files.length > most ? ` and ${files.length - most} more` : '');
