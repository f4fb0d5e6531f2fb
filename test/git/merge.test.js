import {chmodSync, existsSync, readFileSync, rmSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {cleanWorktree} from '#src/git/clean';
import {changesOf, diffOf} from '#src/git/diff';
import {mergeWorktree} from '#src/git/merge';
import {branches, commit, git, sandbox, write} from './helpers.js';

const read = (folder, file) => readFileSync(path.join(folder, file), 'utf8');
const merge = (owned, options) => mergeWorktree(owned, {title: 'The task', ...options});
const clean = (owned) => cleanWorktree(owned, () => null);
const state = (folder) => [
  git(folder, 'rev-parse', 'HEAD'),
  git(folder, 'status', '--porcelain'),
  git(folder, 'diff', 'HEAD'),
];

test('a diff has committed, uncommitted and untracked work, and changes nothing', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  commit(owned.top, {'a.txt': 'committed\n'}, 'Change a');
  write(owned.top, {'b.txt': 'uncommitted\n', '新 file.txt': 'untracked\n'});
  rmSync(path.join(owned.top, 'src/c.txt'));
  commit(repo, {'later.txt': 'not its work\n'});
  const before = [state(owned.top), git(repo, 'count-objects')];
  const {changes, patch} = await diffOf(owned);
  t.like(changes, {files: 4, added: 3, removed: 3});
  t.regex(changes.commits.join('\n'), /^[\da-f]+ Change a$/);
  t.deepEqual(patch.match(/^\+\w+$/gm), ['+committed', '+uncommitted', '+untracked']);
  t.true(patch.includes('新 file.txt'));
  t.deepEqual([state(owned.top), git(repo, 'count-objects')], before);
});

test('a huge diff is cut, and says so', async (t) => {
  const owned = await sandbox(t).open();
  write(owned.top, {'big.txt': 'a line of text\n'.repeat(400_000)});
  const {changes, patch} = await diffOf(owned);
  t.is(changes.added, 400_000);
  t.regex(patch.slice(-200), /Cut at 4 MiB/);
});

test('a merge commits what was left, and keeps unrelated local changes', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  rmSync(path.join(owned.top, 'src'), {recursive: true});
  write(owned.top, {'a.txt': 'theirs\n', 'new.txt': 'new\n', src: 'now a file\n'});
  commit(repo, {'later.txt': 'later\n'});
  write(repo, {'b.txt': 'staged\n', 'notes.txt': 'mine\n'});
  git(repo, 'add', 'b.txt');

  const before = [state(repo), state(owned.top)];
  const committed = ['a.txt', 'new.txt', 'src', 'src/c.txt'];
  t.like(await merge(owned, {check: true}), {status: 'would_merge', into: 'main', committed});
  t.deepEqual([state(repo), state(owned.top)], before);

  t.like(await merge(owned), {status: 'merged', committed});
  t.is(read(repo, 'a.txt') + read(repo, 'later.txt') + read(repo, 'src'), 'theirs\nlater\nnow a file\n');
  t.is(git(repo, 'status', '--porcelain'), 'M  b.txt\n?? notes.txt');
  t.like(await merge(owned), {status: 'nothing'});
  t.like(await changesOf(owned), {files: 4});
  t.is(await clean(owned), null);
  t.deepEqual(branches(repo), ['main']);
  t.is(git(repo, 'worktree', 'list').split('\n').length, 1);
});

test('squashed work is one commit, and counts as merged after later edits', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  commit(owned.top, {'a.txt': 'one\n'}, 'One');
  commit(owned.top, {'a.txt': 'two\n'}, 'Two');
  await merge(owned, {squash: true});
  t.is(git(repo, 'log', '--format=%s'), 'The task\nfirst');
  commit(repo, {'a.txt': 'three\n'});
  t.like(await merge(owned, {squash: true}), {status: 'nothing'});
  t.is(await clean(owned), null);
});

test('work squashed by hand counts as merged', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  commit(owned.top, {'a.txt': 'one\n'}, 'One');
  commit(repo, {'a.txt': 'one\n', 'more.txt': ''}, 'By hand');
  t.is(await clean(owned), null);
});

test('a merge goes to the branch that the work came from, wherever the checkout is now', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  git(owned.top, 'checkout', '-q', '--detach');
  const head = commit(owned.top, {'a.txt': 'theirs\n'});
  git(repo, 'checkout', '-qb', 'other');
  await merge(owned);
  t.is(git(repo, 'rev-parse', 'main'), head);
  t.is(read(repo, 'a.txt'), 'a\n');
});

test('local, untracked and ignored files in the way are named and left alone', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  commit(owned.top, {'a.txt': 'theirs\n', 'new.txt': 'theirs\n', '.env': 'theirs\n', 'out/x': 'theirs\n'});
  write(repo, {'a.txt': 'mine\n', 'new.txt': 'mine\n', '.env': 'mine\n', out: 'mine\n', '.git/info/exclude': '.env\n'});
  const before = state(repo);
  for (const check of [true, false]) {
    await t.throwsAsync(merge(owned, {check}), {code: 'merge_conflict', message: /: a\.txt, new\.txt, \.env, out\./});
  }
  t.deepEqual(state(repo), before);
  t.is(read(repo, '.env'), 'mine\n');
});

test('a conflict changes nothing, and can be settled in the worktree without git', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  write(owned.top, {'a.txt': 'theirs\n'});
  commit(repo, {'a.txt': 'ours\n', 'later.txt': 'later\n'});
  const before = state(repo);
  await t.throwsAsync(merge(owned), {code: 'merge_conflict', message: /conflicts with main in a\.txt/});
  t.like(await merge(owned, {resolve: true}), {status: 'resolving', conflicts: ['a.txt']});
  t.regex(read(owned.top, 'a.txt'), /^<{7}/);
  await t.throwsAsync(merge(owned), {code: 'merge_conflict', message: /markers remain in a\.txt/});
  git(owned.top, 'add', 'a.txt');
  t.like(await merge(owned, {resolve: true}), {status: 'resolving', conflicts: ['a.txt']});
  t.regex(await clean(owned), /merge is in progress/);
  t.deepEqual(state(repo), before);

  write(owned.top, {'a.txt': 'both\n'});
  t.like(await changesOf(owned), {files: 1});
  t.like(await merge(owned), {status: 'merged'});
  t.is(read(repo, 'a.txt'), 'both\n');
  t.is(await clean(owned), null);
});

test('a lock or a rebase in the target stops a merge with nothing changed', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  commit(owned.top, {'a.txt': 'theirs\n'});
  const head = commit(repo, {'b.txt': 'later\n'});
  write(repo, {'.git/index.lock': ''});
  await t.throwsAsync(merge(owned), {code: 'git_failed', message: /holds .*index\.lock/});
  rmSync(path.join(repo, '.git/index.lock'));
  t.throws(() => git(repo, 'rebase', '--exec', 'false', 'HEAD~1'));
  await t.throwsAsync(merge(owned), {code: 'wrong_state', message: /rebase is in progress/});
  t.is(git(repo, 'rev-parse', 'main'), head);
});

test('merges at the same time all land', async (t) => {
  const {repo, open} = sandbox(t);
  const all = await Promise.all([open(), open(), open()]);
  for (const [index, {top}] of all.entries()) write(top, {[`new-${index}`]: ''});
  await Promise.all(all.map((owned) => merge(owned)));
  t.is(git(repo, 'ls-files', 'new-*'), 'new-0\nnew-1\nnew-2');
});

test('a branch whose folder was deleted is kept, and can be merged', async (t) => {
  const {repo, open} = sandbox(t);
  const owned = await open();
  commit(owned.top, {'a.txt': 'theirs\n'});
  rmSync(owned.top, {recursive: true});
  t.regex(await clean(owned), /1 unmerged commit/);
  t.like(await merge(owned), {status: 'merged'});
  t.is(await clean(owned), null);
  t.deepEqual(branches(repo), ['main']);
});

test('nothing that an agent writes in its worktree is run', async (t) => {
  const {root, repo, open} = sandbox(t, {'a.txt': 'a\n', 'filter.sh': '#!/bin/sh\ntr a-z A-Z\n'});
  const owned = await open();
  const ran = path.join(root, 'ran');
  const script = `#!/bin/sh\necho "$0" >> ${ran}\ncat\n`;
  const nested = path.join(owned.top, 'nested');
  git(root, 'clone', '-q', repo, nested);
  git(owned.top, 'add', 'nested');
  git(owned.top, 'commit', '-qm', 'Nest');
  commit(repo, {'a.txt': 'ours\n'});

  // The user's settings name scripts by relative paths.
  const settings = {
    'core.hooksPath': 'hooks',
    'core.fsmonitor': './run.sh',
    'filter.upper.clean': './filter.sh',
    'diff.x.textconv': './run.sh',
    'diff.external': './run.sh',
    'merge.x.driver': './run.sh',
  };
  for (const [key, value] of Object.entries(settings)) git(repo, 'config', key, value);
  git(nested, 'config', 'filter.own.clean', path.join(owned.top, 'run.sh'));
  write(nested, {'.gitattributes': '* filter=own\n', 'a.txt': 'b\n'});
  write(owned.top, {
    'run.sh': script,
    'filter.sh': script,
    '.gitattributes': '*.up filter=upper\n*.txt diff=x merge=x\n',
    'a.txt': 'theirs\n',
    'secret.up': 'text\n',
    '.git': `gitdir: ${nested}/.git\n`,
  });
  for (const hook of ['pre-commit', 'post-merge', 'post-index-change', 'reference-transaction']) {
    write(owned.top, {[`hooks/${hook}`]: script});
    chmodSync(path.join(owned.top, 'hooks', hook), 0o755);
  }

  t.regex((await diffOf(owned)).patch, /\+theirs/);
  t.regex(await clean(owned), /uncommitted/);
  t.like(await merge(owned, {resolve: true}), {status: 'resolving'});
  write(owned.top, {'a.txt': 'both\n'});
  t.like(await merge(owned), {status: 'merged'});
  t.is(existsSync(ran) ? read(root, 'ran') : '', '');
  t.is(git(repo, 'cat-file', 'blob', 'main:secret.up'), 'TEXT');
});

test("the repository's merge attributes apply", async (t) => {
  const {repo, open} = sandbox(t, {'.gitattributes': 'log.txt merge=union\n', 'log.txt': 'start\n'});
  const owned = await open();
  commit(owned.top, {'log.txt': 'start\ntheirs\n'});
  commit(repo, {'log.txt': 'start\nours\n'});
  await merge(owned);
  t.is(read(repo, 'log.txt'), 'start\nours\ntheirs\n');
});
