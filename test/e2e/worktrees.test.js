import {existsSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {branches, commit, git, initRepository, write} from '../git/helpers.js';
import {instance} from '../helpers/instance.js';
import {puppetPath} from '../helpers/puppet.js';
import {until} from '../helpers/until.js';

const inRepository = async (t, settings = {}, files) => {
  const clawd = await instance(t, settings);
  initRepository(clawd.work, files);
  /** Runs a script in a worktree to its end. */
  const inWorktree = async (script, ...args) =>
    clawd.ended((await clawd.exec(['sh', '-c', script], '--worktree', ...args)).id);
  const nothingIsLeft = async () => {
    const folder = path.join(clawd.home, 'worktrees');
    t.deepEqual(existsSync(folder) ? readdirSync(folder) : [], []);
    t.deepEqual(branches(clawd.work), ['main']);
    t.is((await clawd.ok('status')).meters.slots.used, 0);
  };
  return {...clawd, inWorktree, nothingIsLeft};
};

test('15 worktrees at once from a remote-tracking branch all succeed, each on a branch of its own', async (t) => {
  const clawd = await inRepository(t, {limits: {children: 15}});
  const clone = path.join(clawd.folder, 'clone');
  git(clawd.folder, 'clone', '-q', clawd.work, clone);
  const titles = ['整理文档', '🚀', 'fix: a b?'];
  const open = (_, index) =>
    clawd.ok('dispatch', '--worktree', '--base', 'origin/main', '--title', titles[index % 3], 'a task', {cwd: clone});
  const sessions = (await Promise.all(Array.from({length: 15}, open))).map(({session}) => session);
  t.is(branches(clone).length, 16);
  for (const {worktree} of sessions) t.is(git(worktree.path, 'status', '--short', '--branch'), `## ${worktree.branch}`);
  t.like(await clawd.json('dispatch', '--worktree', 'one too many', {cwd: clone}), {error: {code: 'parent_full'}});
  t.is(branches(clone).length, 16);
});

test('bad input and a failing git leave no branch, folder or slot', async (t) => {
  const clawd = await inRepository(t);
  const refusal = async (...args) => (await clawd.json('dispatch', '--worktree', 'a task', ...args)).error.message;
  t.regex(await refusal({cwd: clawd.folder}), /needs a git checkout/);
  t.regex(await refusal({cwd: initRepository(path.join(clawd.folder, 'new'), null)}), /no commit yet/);
  t.regex(await refusal('--base', 'nope'), /"nope" is no commit/);
  // The branch's name is not known beforehand, so a file stands where its folder must go.
  write(clawd.work, {'.git/logs/refs/heads/clawd': ''});
  t.regex(await refusal(), /Making the worktree failed/);
  await clawd.nothingIsLeft();
  t.is((await clawd.ok('status')).meters.rate.used, 0);
});

test('a session starts in the matching subfolder, after the set-up, and is told what it lacks', async (t) => {
  const setup = {'~/../work': ['sh', '-c', 'echo "set up $1" && cp .env made', 'sh', "it's $HOME"]};
  const clawd = await inRepository(
    t,
    {worktrees: {setup}},
    {'.gitignore': '.env\nmade\n', '.worktreeinclude': '.env\n', 'src/a': ''},
  );
  write(clawd.work, {'.env': 'A=1', 'draft.txt': ''});
  const {session, warnings} = await clawd.ok('dispatch', '--worktree', 'a task', {cwd: path.join(clawd.work, 'src')});
  t.regex(warnings[0], /1 uncommitted change .*draft\.txt/);
  const child = await clawd.puppet(session);
  t.is((await child.sh('pwd; cat ../made')).stdout, `${session.worktree.path}/src\nA=1`);
  t.regex((await clawd.ok('logs', session.id)).text, /^set up it's \$HOME$/m);
});

test('a failing set-up ends the session with its output, and leaves nothing', async (t) => {
  const clawd = await inRepository(t, {
    worktrees: {setup: {'~/../work': ['sh', '-c', 'touch junk; echo no lockfile; exit 7']}},
  });
  const {exitCode, stdout} = await clawd.run('dispatch', '--worktree', '--wait', 'a task');
  t.is(exitCode, 1);
  t.regex(stdout, /set-up command .* failed with code 7.*no lockfile/s);
  t.deepEqual(readdirSync(clawd.env.PUPPETS), []);
  await clawd.nothingIsLeft();
});

test('a slow checkout holds up no other caller', async (t) => {
  const clawd = await inRepository(t);
  const [entered, go] = ['entered', 'go'].map((name) => path.join(clawd.folder, name));
  commit(clawd.work, {'.gitattributes': 'a.txt filter=slow\n'});
  git(
    clawd.work,
    'config',
    'filter.slow.smudge',
    `touch ${entered}; until [ -e ${go} ] || [ ! -e ${entered} ]; do sleep 0.05; done; cat`,
  );
  const slow = clawd.ok('dispatch', '--worktree', 'slow');
  await until(() => existsSync(entered));
  t.like(await clawd.inWorktree('true', '--base', 'HEAD~1'), {outcome: 'succeeded'});
  write(clawd.folder, {go: ''});
  t.like((await slow).session, {state: 'running'});
});

test('work goes from the result through diff and merge to clean', async (t) => {
  const clawd = await inRepository(t);
  const {id, changes, worktree} = await clawd.inWorktree(
    'echo one > a.txt; git commit -qam One; echo two > b.txt; echo new > new.txt',
  );
  t.like(changes, {files: 3, added: 3, removed: 2});
  t.regex((await clawd.run('wait', id)).stdout, new RegExp(`${worktree.branch}: 1 commit, 3 files.*One`, 's'));
  await execa('git', ['apply', '--check'], {cwd: clawd.work, input: `${(await clawd.run('diff', id)).stdout}\n`});
  t.like(await clawd.ok('merge', id, '--check'), {status: 'would_merge'});
  t.is(clawd.read('a.txt'), 'a\n');
  const merged = await clawd.ok('merge', id, '--squash', {env: {GIT_AUTHOR_NAME: 'Caller'}});
  t.like(merged, {status: 'merged', into: 'main', committed: ['b.txt', 'new.txt']});
  t.is(git(clawd.work, 'log', '--format=%an'), 'Caller\nTest');
  t.deepEqual((await clawd.ok('clean')).removed, [worktree.path]);
  await clawd.nothingIsLeft();
  t.regex((await clawd.json('diff', id)).error.message, /cleaned up/);
});

test('--resolve resumes the session in its conflict, and only its ancestors may merge', async (t) => {
  const clawd = await inRepository(t);
  const [parent, stranger] = [await clawd.root(), await clawd.root()];
  const child = await parent.dispatch('--worktree');
  await child.sh('echo theirs > a.txt');
  t.like(await parent.json('merge', child.id), {error: {code: 'wrong_state'}});
  await clawd.ok('close', child.id);
  commit(clawd.work, {'a.txt': 'ours\n'});
  t.like(await stranger.json('merge', child.id), {error: {code: 'not_allowed'}});
  t.like(await stranger.json('clean'), {kept: [], removed: []});
  t.like(await parent.json('merge', child.id), {exitCode: 1, error: {code: 'merge_conflict'}});

  const {status, session} = await parent.json('merge', child.id, '--resolve');
  t.is(status, 'resolving');
  const resumed = await clawd.puppet(session);
  t.regex(resumed.args()[0], /Settle the conflicts in a\.txt/);
  await resumed.sh('grep -q "^<<<<<<<" a.txt && echo both > a.txt');
  await clawd.ok('close', child.id);
  t.like(await parent.json('merge', child.id), {status: 'merged'});
  t.is(clawd.read('a.txt'), 'both\n');
});

test('clean keeps each worktree that has work or a user, and says why', async (t) => {
  const clawd = await inRepository(t, {history: {keep: 0}});
  const untracked = await clawd.inWorktree('touch notes.txt');
  const unmerged = await clawd.inWorktree('echo x > a.txt; git commit -qam x');
  const detached = await clawd.inWorktree('git checkout -q --detach; echo y > a.txt; git commit -qam y');
  const [used, empty] = [await clawd.inWorktree('true'), await clawd.inWorktree('true')];
  const live = await clawd.exec(['sleep', '600'], '--worktree');
  const user = execa('sleep', ['600'], {cwd: path.join(used.cwd, 'src'), reject: false});
  t.teardown(() => user.kill());

  const {removed, kept} = await clawd.ok('clean');
  t.deepEqual(removed, [empty.worktree.path]);
  const reason = (session) => kept.find(({id}) => id === session.id).reason;
  t.regex(reason(untracked), /untracked files: notes\.txt/);
  t.regex(reason(unmerged), /1 unmerged commit on clawd\//);
  t.regex(reason(detached), /1 unmerged commit on a detached HEAD/);
  t.regex(reason(used), new RegExp(`process ${user.pid} \\(sleep\\)`));
  t.regex(reason(live), /has not ended/);
  t.is(readFileSync(path.join(detached.cwd, 'a.txt'), 'utf8'), 'y\n');
});

test('old history is pruned, but never an unread result, unmerged work or their ancestors', async (t) => {
  const clawd = await inRepository(t, {history: {keep: 0}});
  const [parent, alone] = [await clawd.root(), await clawd.root()];
  const [read, unread, working] = [
    await parent.dispatch(),
    await parent.dispatch(),
    await parent.dispatch('--worktree'),
  ];
  await working.sh('touch work.txt');
  for (const child of [read, unread, working]) child.exit(0);
  await parent.json('wait', read.id, working.id);
  await clawd.ended(unread.id);
  for (const root of [parent, alone]) await clawd.ok('close', root.id);

  t.like(await clawd.ok('clean'), {pruned: 2});
  await clawd.killOwner();
  const ids = (sessions) => new Set(sessions.map(({id}) => id));
  t.deepEqual(ids(await clawd.ls('--all')), ids([parent, unread, working]));
  t.false(existsSync(path.join(clawd.home, 'sessions', read.id)));
});

test('an agent that must ask cannot have a repository of its own making checked out', async (t) => {
  const clawd = await inRepository(t, {agents: {puppet: {command: [puppetPath, '{brief}'], permissions: 'edits'}}});
  const root = await clawd.root();
  initRepository(path.join(clawd.work, 'made'));
  t.like(await root.json('dispatch', '--worktree', '--cwd', 'made', 'a task'), {error: {code: 'not_allowed'}});
  rmSync(path.join(clawd.work, 'made'), {recursive: true});
  t.like(await root.json('dispatch', '--worktree', 'a task'), {exitCode: 0});
});
