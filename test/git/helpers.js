import {execFileSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {findSource, planWorktree} from '#src/git/plan';
import {createWorktree} from '#src/git/worktree';

// The modules under test read this process's variables, and the developer's own git settings must not count.
Object.assign(process.env, {GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1'});
const env = {PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1'};

export const git = (cwd, ...args) => execFileSync('git', args, {cwd, env, encoding: 'utf8', stdio: 'pipe'}).trimEnd();

export const write = (folder, files) => {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), {recursive: true});
    writeFileSync(path.join(folder, name), text, {mode: name.endsWith('.sh') ? 0o755 : 0o644});
  }
};

export const commit = (folder, files, message = 'change') => {
  write(folder, files);
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', message);
  return git(folder, 'rev-parse', 'HEAD');
};

export const initRepository = (folder, files = {'a.txt': 'a\n', 'b.txt': 'b\n', 'src/c.txt': 'c\n'}) => {
  mkdirSync(folder, {recursive: true});
  git(folder, 'init', '-qb', 'main');
  git(folder, 'config', 'user.name', 'Test');
  git(folder, 'config', 'user.email', 'test@example.com');
  if (files) commit(folder, files, 'first');
  return folder;
};

export const branches = (repo) => git(repo, 'for-each-ref', '--format=%(refname:short)', 'refs/heads').split('\n');

/** A repository, a state folder beside it, and a way to give a session a worktree of it. */
export const sandbox = (t, files) => {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'clawd-git-')));
  t.teardown(() => rmSync(root, {recursive: true, force: true}));
  const repo = initRepository(path.join(root, 'repo'), files);
  const state = path.join(root, 'state');
  let count = 0;
  const plan = async ({cwd = repo, base, title = 'task', id = `s${++count}`} = {}) =>
    planWorktree(await findSource(cwd, base), {id, title, state});
  const open = async (options) => {
    const planned = await plan(options);
    await createWorktree(planned);
    return {repository: repo, worktree: planned.worktree, top: planned.worktree.path, cwd: planned.cwd};
  };
  return {root, repo, state, plan, open};
};
