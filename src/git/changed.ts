import {lstat} from 'node:fs/promises';
import path from 'node:path';
import {guardedGit} from './drivers.js';
import type {Checkout} from './locate.js';
import {commitOf, entries} from './run.js';
import {changedBetween, uncommitted} from './status.js';

/** How a checkout stood when a session started: its commit, and the tracked files that were already missing. */
export type Baseline = {checkout: Checkout; head: string | null; missing: string[]};

/** When a path last changed. For one that is missing, when the nearest folder above it did. */
const changedAt = async (file: string): Promise<number> =>
  (await lstat(file).catch(() => null))?.ctimeMs ?? changedAt(path.dirname(file));

const filterAsync = async (files: string[], keep: (file: string) => Promise<boolean>): Promise<string[]> => {
  const kept: string[] = [];
  for (const file of files) if (await keep(file)) kept.push(file);
  return kept;
};

/** Safe to take while the session starts: what it deletes in the meantime is not put down as already missing. */
export const takeBaseline = async (checkout: Checkout, startedAt: number): Promise<Baseline> => {
  const git = await guardedGit(checkout, 'none');
  const [head, deleted] = await Promise.all([commitOf(git, 'HEAD'), git(['ls-files', '-z', '--deleted'])]);
  const wasMissing = async (file: string): Promise<boolean> =>
    (await changedAt(path.join(checkout.top, file))) < startedAt;
  return {checkout, head, missing: await filterAsync(entries(deleted), wasMissing)};
};

/** The files, ignored ones apart, that anyone has written, deleted or committed since. The paths are absolute. */
export const changedSince = async ({checkout, head, missing}: Baseline, startedAt: number): Promise<string[]> => {
  const git = await guardedGit(checkout, 'none');
  const now = await commitOf(git, 'HEAD');
  const committed = head !== null && now !== null && now !== head ? await changedBetween(git, head, now) : [];
  // A quick session may have committed before its baseline was taken.
  const recent = now && (await git(['rev-list', `--max-age=${Math.floor(startedAt / 1000)}`, now]));
  const flags = ['--stdin', '-r', '--root', '-z', '--name-only', '--no-renames', '--no-commit-id'];
  const inRecent = recent ? entries(await git(['diff-tree', ...flags], {input: `${recent}\n`})) : [];
  const old = new Set(missing);
  const files = [...new Set([...committed, ...inRecent, ...(await uncommitted(git))])]
    .filter((file) => !old.has(file))
    .map((file) => path.join(checkout.top, file));
  return filterAsync(files.sort(), async (file) => (await changedAt(file)) >= startedAt);
};
