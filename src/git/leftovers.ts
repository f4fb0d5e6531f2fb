import path from 'node:path';
import {ClawdError} from '../model/errors.js';
import {type Checkout, readPointer} from './locate.js';
import {entries, type Git} from './run.js';
import {changedBetween, nameFiles, unmerged} from './status.js';

/** Makes a commit object, signed if the user's settings ask for that, and moves no ref. */
export const makeCommit = async (repo: Git, tree: string, parents: string[], message: string): Promise<string> => {
  const [signs, identity] = await Promise.all([
    repo.attempt(['config', '--type=bool', 'commit.gpgSign']),
    repo.attempt(['var', 'GIT_COMMITTER_IDENT']),
  ]);
  // A user who has told git no name can still merge.
  const git = identity.ok
    ? repo
    : repo.with({}, [
        ['user.name', 'clawd'],
        ['user.email', 'clawd@localhost'],
      ]);
  const flags = [...parents.flatMap((parent) => ['-p', parent]), ...(signs.stdout === 'true' ? ['-S'] : [])];
  return git(['commit-tree', ...flags, tree], {input: `${message}\n`});
};

/** The other side of a merge that is in progress. */
export const mergingIn = ({gitDir}: Checkout): string | null =>
  /^[\da-f]+$/.exec(readPointer(path.join(gitDir, 'MERGE_HEAD')) ?? '')?.[0] ?? null;

/** The files of a merge in progress that still have markers. An agent may settle one and be unable to stage it. */
export const unsettled = async (git: Git, head: string, other: string): Promise<string[]> => {
  const suspects = new Set([...(await unmerged(git)), ...(await changedBetween(git, head, other))]);
  const found = await git.attempt(['grep', '-z', '-l', '-I', '--no-textconv', '-E', `^(<{7} HEAD|>{7} ${other})`]);
  return [...new Set(entries(found.stdout))].filter((file) => suspects.has(file));
};

export const stillInConflict = (files: string[], top: string): ClawdError =>
  new ClawdError(
    'merge_conflict',
    `Conflict markers remain in ${nameFiles(files)}, in ${top}. Settle them there, or use --resolve again.`,
  );
