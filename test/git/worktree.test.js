import {existsSync, readdirSync, readFileSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {locate} from '#src/git/locate';
import {findSource, planWorktree, uncommittedWarning} from '#src/git/plan';
import {branches, commit, git, initRepository, sandbox, write} from './helpers.js';

test('a checkout is located from a subfolder, a link and a worktree', async (t) => {
  const {root, repo, open} = sandbox(t);
  symlinkSync(path.join(repo, 'src'), path.join(root, 'link'));
  t.like(locate(path.join(root, 'link', 'not-yet')), {top: repo, repository: repo, branch: 'main'});
  const {top, worktree} = await open();
  t.like(locate(path.join(top, 'src')), {top, repository: repo, branch: worktree.branch});
  git(top, 'checkout', '-q', '--detach');
  t.is(locate(top).branch, null);
  t.is(locate(root), null);
});

test('a copied .git file does not make a folder part of the repository', async (t) => {
  const {root, open} = sandbox(t);
  const {top} = await open();
  write(root, {'copy/.git': readFileSync(path.join(top, '.git'))});
  t.is(locate(path.join(root, 'copy')).repository, path.join(root, 'copy'));
});

test('a worktree starts from the pinned commit, in the matching subfolder', async (t) => {
  const {repo, state, open} = sandbox(t);
  const first = git(repo, 'rev-parse', 'HEAD');
  git(repo, 'branch', 'release');
  commit(repo, {'a.txt': 'newer\n'});
  const {top, cwd, worktree} = await open({cwd: path.join(repo, 'src'), base: 'release'});
  t.like(worktree, {base: first, target: 'release', origin: repo});
  t.true(top.startsWith(state));
  t.is(cwd, path.join(top, 'src'));
  t.is(readFileSync(path.join(top, 'a.txt'), 'utf8'), 'a\n');
  t.is(git(top, 'status', '--porcelain'), '');
  t.like((await open({base: 'HEAD~1'})).worktree, {base: first, target: 'main'});
});

test('every title gives a valid branch', async (t) => {
  const {repo, state} = sandbox(t);
  const source = await findSource(repo);
  const titles = [
    '整理文档',
    '🚀',
    'fix: a b?',
    '-x..y.lock',
    ...fc.sample(fc.string({unit: 'binary'}), {seed: 1, numRuns: 20}),
  ];
  for (const title of titles) {
    const {branch} = planWorktree(source, {id: 'k3x9', title, state}).worktree;
    t.is(git(repo, 'check-ref-format', '--branch', branch), branch);
  }
});

test('a branch named clawd is not in the way', async (t) => {
  const {repo, open} = sandbox(t);
  git(repo, 'branch', 'clawd');
  t.is((await open()).worktree.branch, 'clawd-task-s1');
});

test('no repository, no commit and an unknown base are refused by name', async (t) => {
  const {root, repo, plan} = sandbox(t);
  await t.throwsAsync(plan({cwd: root}), {code: 'bad_request', message: /needs a git checkout/});
  await t.throwsAsync(plan({cwd: initRepository(path.join(root, 'new'), null)}), {message: /no commit yet/});
  for (const base of ['nope', '--all', 'HEAD..HEAD', '^HEAD', '']) {
    await t.throwsAsync(plan({base}), {code: 'bad_request', message: /is no commit, branch or tag/});
  }
  const source = await findSource(repo);
  t.throws(() => planWorktree(source, {id: 'a', title: 'a', state: path.join(repo, '.state')}), {
    message: /inside the repo/,
  });
});

test('a lock or a failed checkout leaves no branch and no folder', async (t) => {
  const {repo, state, open} = sandbox(t, {'.gitattributes': '*.txt filter=broken\n', 'a.txt': 'a\n'});
  write(repo, {'.git/refs/heads/clawd/task-s1.lock': ''});
  await t.throwsAsync(open(), {code: 'git_failed', message: /another git process holds .*task-s1\.lock/});
  git(repo, 'config', 'filter.broken.smudge', 'false');
  git(repo, 'config', 'filter.broken.required', 'true');
  await t.throwsAsync(open(), {code: 'git_failed', message: /broken/});
  t.deepEqual(branches(repo), ['main']);
  t.deepEqual(readdirSync(path.join(state, 'worktrees')), []);
  t.is(git(repo, 'worktree', 'list').split('\n').length, 1);
});

test('a branch that was already there survives the failure', async (t) => {
  const {repo, open} = sandbox(t);
  git(repo, 'branch', 'clawd/task-s1');
  await t.throwsAsync(open(), {message: /already exists/});
  t.deepEqual(branches(repo), ['clawd/task-s1', 'main']);
});

test('only ignored files that .worktreeinclude names are copied', async (t) => {
  const {repo, open} = sandbox(t, {'.gitignore': '.env*\nlocal/\n'});
  write(repo, {'.env': 'A=1', '.env.other': '', 'local/deep/x': 'x', 'draft.txt': ''});
  write(repo, {'.worktreeinclude': '\uFEFF.env\r\n# a comment\r\nlocal/\r\ndraft.txt\r\n'});
  const {top} = await open();
  t.deepEqual(readdirSync(top).sort(), ['.env', '.git', '.gitignore', 'local']);
  t.true(existsSync(path.join(top, 'local/deep/x')));
  write(repo, {'.worktreeinclude': Buffer.from('\uFEFF.env\n', 'utf16le')});
  await t.throwsAsync(open(), {message: /not UTF-8/});
  write(repo, {'.worktreeinclude': '.env\rlocal/\r'});
  await t.throwsAsync(open(), {message: /CR alone/});
});

test('uncommitted changes are named in a warning', async (t) => {
  const {repo} = sandbox(t);
  t.is(await uncommittedWarning(locate(repo)), null);
  write(repo, {'a.txt': 'edited\n', 'new.txt': ''});
  t.regex(await uncommittedWarning(locate(repo)), /2 uncommitted changes .*: a\.txt, new\.txt/);
});
