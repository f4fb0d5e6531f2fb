import {statSync} from 'node:fs';
import path from 'node:path';
import {realPath} from '../config/paths.js';
import {ClawdError} from '../model/errors.js';
import {contains} from '../model/paths.js';
import type {Worktree} from '../model/session.js';
import {oneLine, plural} from '../model/text.js';
import {guardedGit} from './drivers.js';
import {type Checkout, locate, readPointer} from './locate.js';
import {commitOf, gitIn} from './run.js';
import {nameFiles, uncommitted} from './status.js';

/** Where a worktree would come from. Finding it out changes nothing. */
export type WorktreeSource = {checkout: Checkout; subfolder: string; base: string; target: string | null};

export type WorktreePlan = {
  worktree: Worktree;
  /** The session's folder: the worktree's counterpart of the caller's. */
  cwd: string;
  checkout: Checkout;
};

/** HEAD's commit with no process, in the usual case. Another user's repository is left for git to judge. */
const looseHead = ({top, commonDir, branch}: Checkout): string | undefined => {
  const isOwn = [top, commonDir].every((folder) => statSync(folder).uid === process.getuid?.());
  const text = isOwn && branch !== null ? readPointer(path.join(commonDir, 'refs/heads', branch)) : null;
  return /^[\da-f]{40,64}$/.exec(text ?? '')?.[0];
};

/** Pins the commit that a worktree for `cwd` starts from, or says why there can be none. */
export const findSource = async (cwd: string, ref?: string): Promise<WorktreeSource> => {
  const checkout = locate(cwd);
  if (!checkout || contains(checkout.commonDir, realPath(cwd))) {
    throw new ClawdError(
      'bad_request',
      `--worktree needs a git checkout, and ${cwd} is in none. Run git init, or leave it out.`,
    );
  }
  const git = gitIn(checkout.top);
  const known = ref === undefined ? looseHead(checkout) : undefined;
  const [base, named] = await Promise.all([
    known ? Promise.resolve(known) : commitOf(git, ref ?? 'HEAD'),
    ref === undefined && checkout.branch !== null
      ? Promise.resolve(null)
      : git.attempt(['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', ref ?? 'HEAD']),
  ]);
  if (base === null) {
    throw new ClawdError(
      'bad_request',
      ref === undefined
        ? `${checkout.top} has no commit yet, and a worktree starts from one. Commit first.`
        : `--base: "${oneLine(ref, 80)}" is no commit, branch or tag in ${checkout.top}. Check the name, or fetch it.`,
    );
  }
  const target = /^refs\/heads\/(.+)$/.exec(named?.stdout ?? '')?.[1] ?? checkout.branch;
  return {checkout, subfolder: path.relative(checkout.top, realPath(cwd)), base, target};
};

const slug = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(/\p{M}/gu, '')
    .replaceAll(/[^a-z\d]+/g, '-')
    .slice(0, 40)
    .replaceAll(/^-|-$/g, '');

/** Names the worktree and its branch. The session's id keeps both distinct; `state` is the state folder. */
export const planWorktree = (
  {checkout, subfolder, base, target}: WorktreeSource,
  {id, title, state}: {id: string; title: string; state: string},
): WorktreePlan => {
  const named = (text: string): string => [slug(text), id].filter(Boolean).join('-');
  const folder = realPath(path.join(state, 'worktrees', named(path.basename(checkout.repository))));
  if (contains(checkout.repository, folder)) {
    throw new ClawdError(
      'bad_request',
      `Worktrees go under ${state}, which is inside the repository ${checkout.repository}. Move clawd's state folder out of it.`,
    );
  }
  // Git cannot have both a branch "clawd" and a branch below "clawd/".
  const taken = checkout.branch === 'clawd' || readPointer(path.join(checkout.commonDir, 'refs/heads/clawd')) !== null;
  return {
    worktree: {path: folder, branch: `clawd${taken ? '-' : '/'}${named(title)}`, origin: checkout.top, target, base},
    cwd: path.join(folder, subfolder),
    checkout,
  };
};

/** The worktree's counterpart of a real path in the checkout that it came from, such as a claim. Others stay. */
export const inWorktree = ({origin, path: top}: Worktree, file: string): string =>
  contains(origin, file) ? path.join(top, path.relative(origin, file)) : file;

/** Says what the child will not see. Start it beside `createWorktree`; it never fails. */
export const uncommittedWarning = async (checkout: Checkout): Promise<string | null> => {
  const files = await guardedGit(checkout, 'off')
    .then((git) => uncommitted(git, 'normal'))
    .catch(() => []);
  if (files.length === 0) return null;
  return `The worktree starts from a commit, so it lacks ${plural(files.length, 'uncommitted change')} in ${checkout.top}: ${nameFiles(files, 5)}.`;
};
