import type {Changes} from '../model/session.js';
import {oneLine} from '../model/text.js';
import {mergingIn} from './leftovers.js';
import {type Git, isAncestor} from './run.js';
import {withSnapshot} from './snapshot.js';
import {headOf, openWork, type Work} from './work.js';
import type {Owned} from './worktree.js';

const mostCommits = 50;
const longestPatch = 4 * 1024 * 1024;

/** Where the session's own work starts: its base, or later if the target has since been merged in. */
const startOf = async ({repo, files, targetTip}: Work, base: string, head: string): Promise<string> => {
  const merging = files && mergingIn(files.checkout);
  if (merging) return merging;
  if (targetTip === null || targetTip === base) return base;
  const fork = await repo.attempt(['merge-base', head, targetTip]);
  return fork.ok && fork.stdout !== head && (await isAncestor(repo, base, fork.stdout)) ? fork.stdout : base;
};

type Compare = (flags: string[], cutAt?: number) => Promise<string>;

const compareWork = async <T>(owned: Owned, use: (changes: Changes, compare: Compare) => Promise<T>): Promise<T> => {
  const work = await openWork(owned, 'off');
  const head = headOf(work, owned);
  const from = await startOf(work, owned.worktree.base, head);
  const log = await work.repo(['rev-list', '--format=%h %s', `${from}..${head}`]);
  const commits = log
    .split('\n')
    .flatMap((line) => (line === '' || line.startsWith('commit ') ? [] : oneLine(line, 100)));

  const against = async (git: Git, tree: string): Promise<T> => {
    const compare: Compare = (flags, cutAt) => git(['diff-tree', '-r', '-M', ...flags, from, tree], {cutAt});
    const counts = (await compare(['--numstat'])).split('\n').filter(Boolean);
    const total = (column: number): number =>
      counts.reduce((sum, line) => sum + (Number(line.split('\t')[column]) || 0), 0);
    return use(
      {
        commits: commits.slice(0, mostCommits),
        commitCount: commits.length,
        files: counts.length,
        added: total(0),
        removed: total(1),
      },
      compare,
    );
  };
  if (!work.files) return against(work.repo, head);
  const git = work.repo.with({}, [['core.quotePath', 'false']]);
  return withSnapshot(work.files.git, work.files.checkout, (tree, env) => against(git.with(env), tree));
};

/** A session's commits, newest first, and the size of its committed, uncommitted and untracked work together. */
export const changesOf = (owned: Owned): Promise<Changes> => compareWork(owned, async (changes) => changes);

export const diffOf = (owned: Owned): Promise<{changes: Changes; patch: string}> =>
  compareWork(owned, async (changes, compare) => {
    const patch = await compare(['--patch'], longestPatch);
    const cut =
      Buffer.byteLength(patch) >= longestPatch ? `\n[Cut at 4 MiB. The rest is in ${owned.worktree.path}.]\n` : '';
    return {changes, patch: patch + cut};
  });
