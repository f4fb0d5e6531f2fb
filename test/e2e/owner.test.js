import {existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {instance} from '../helpers/instance.js';
import {daemon, isRunning} from '../helpers/processes.js';
import {until} from '../helpers/until.js';

test('simultaneous starts give exactly one owner and one server', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  const replies = await Promise.all(Array.from({length: 12}, () => clawd.ok('start')));
  t.is(new Set(replies.map(({supervisor, tmux}) => `${supervisor.pid} ${tmux.pid}`)).size, 1);
  t.is(await clawd.tmux('list-windows', '-a', '-F', '#{window_index}'), '0');
});

test('with no supervisor, dispatch does not start one, while limits, stop and new all work', async (t) => {
  const clawd = await instance(t, {limits: {children: 3}}, {start: false});
  t.like(await clawd.json('dispatch', 'a task'), {exitCode: 69, error: {code: 'unreachable'}});
  t.false(existsSync(clawd.paths.tmuxSocket));
  t.like(await clawd.ok('limits'), {
    limits: {children: 3, total: 12, rate: 12},
    use: null,
    worstCase: {sessions: 32, subagents: 320, agentHours: 400},
  });
  t.like(await clawd.run('stop'), {exitCode: 0, stdout: 'clawd is not running.'});
  t.like(await clawd.root(), {depth: 0, parent: null, deadline: null});
});

test('with no terminal, a bare clawd starts the supervisor and prints the status', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  t.regex((await clawd.run()).stdout, /is running.*\nslots 0\/20 {3}rate 0\/20/);
});

test('a long state folder works, under any spelling and any TMPDIR', async (t) => {
  const clawd = await instance(t, {}, {home: `${'long '.repeat(30)}#[x]:;`});
  const link = path.join(clawd.folder, 'link');
  symlinkSync(clawd.home, link);
  const {pid} = (await clawd.ok('status')).supervisor;
  t.is((await clawd.ok('status', {env: {CLAWD_HOME: link, TMPDIR: clawd.work}})).supervisor.pid, pid);
  t.like(await clawd.json('dispatch', '--wait', '--exec', '--', 'clawd', 'done', 'fine'), {
    exitCode: 0,
    session: {result: {summary: 'fine'}},
  });
});

test('without CLAWD_HOME, state and settings are in the XDG folders, closed to other users', async (t) => {
  const clawd = await instance(t, {}, {start: false, env: {CLAWD_HOME: undefined}});
  t.is(clawd.paths.settings, path.join(clawd.env.HOME, '.config/clawd/config.json'));
  const root = await clawd.root();
  const state = path.join(clawd.env.HOME, '.local/state/clawd');
  const modes = ['', 'state.json', 'sessions', `sessions/${root.id}/brief-1.md`].map(
    (file) => statSync(path.join(state, file)).mode & 0o777,
  );
  t.deepEqual(modes, [0o700, 0o600, 0o700, 0o600]);
  t.like(await root.sh('echo "${CLAWD_HOME-unset}"; clawd whoami >/dev/null'), {exitCode: 0, stdout: 'unset'});
});

test("the user's tmux.conf has no effect", async (t) => {
  const clawd = await instance(t, {}, {start: false});
  writeFileSync(path.join(clawd.env.HOME, '.tmux.conf'), 'set -g base-index 1\nset -g destroy-unattached on\n');
  await clawd.root();
  t.is(await clawd.tmux('list-windows', '-a', '-F', '#{window_index}'), '0\n1');
});

test('a missing or old tmux is named, with the way to get one', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  writeFileSync(path.join(clawd.bin, 'apt-get'), '', {mode: 0o755});
  t.regex((await clawd.run('start', {env: {PATH: clawd.bin}})).stderr, /none on the PATH.*apt-get install -y tmux/);
  writeFileSync(path.join(clawd.bin, 'tmux'), '#!/bin/sh\necho tmux 3.1c\n', {mode: 0o755});
  t.regex((await clawd.run('start')).stderr, /needs tmux 3\.2 or later.*is 3\.1c/);
});

test('stop lists what would be lost, and with consent leaves no process, not even a stray', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root('--title', 'lead');
  const child = await root.dispatch();
  await child.run('note', 'the plan');
  await child.sh(daemon('trap "" TERM HUP; echo $$ >stray; exec sleep 600', 'env -i PATH="$PATH"'));
  const stray = await until(() => Number(clawd.read('stray')));
  const {supervisor, tmux} = await clawd.ok('status');

  const refused = await clawd.json('stop');
  t.like(refused, {exitCode: 77, error: {code: 'has_children'}});
  t.regex(refused.error.message, /"lead".*\n.*plan: the plan/);
  t.true(isRunning(root.pid));

  t.like(await clawd.ok('stop', '--yes'), {closed: 2});
  t.deepEqual([root.pid, child.pid, tmux.pid, supervisor.pid].filter(isRunning), []);
  if (process.platform === 'linux') t.false(isRunning(stray));
  else process.kill(stray, 'SIGKILL');
  await clawd.ok('start');
  t.like(await clawd.show(child.id), {state: 'ended', outcome: 'cancelled'});
});

test('stop works when the owner hangs, but not for a session', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const {supervisor, tmux} = await clawd.ok('status');
  process.kill(supervisor.pid, 'SIGSTOP');
  const [fromSession, unconfirmed] = await Promise.all([root.json('stop', '--yes'), clawd.json('stop')]);
  t.is(fromSession.error.code, 'not_allowed');
  t.is(unconfirmed.error.code, 'has_children');
  t.like(await clawd.json('stop', '--yes'), {exitCode: 0, closed: 1});
  t.deepEqual([root.pid, supervisor.pid, tmux.pid].filter(isRunning), []);
});

test('settings change by reload alone, not by an edit or a respawn', async (t) => {
  const clawd = await instance(t, {limits: {children: 2}});
  const children = async () => (await clawd.ok('limits')).limits.children;
  clawd.configure({limits: {children: 9}});
  await clawd.killOwner();
  t.is(await children(), 2);
  await clawd.ok('reload');
  t.is(await children(), 9);
  clawd.configure('{\n"limits": {"childs": 1}}');
  t.regex((await clawd.json('reload')).error.message, /line 2: limits\.childs is not a setting/);
  await clawd.killOwner();
  t.is(await children(), 9);
});

test('a bad setting stops a cold start, and leaves no server', async (t) => {
  const clawd = await instance(t, '{"limits": {\n\n"depth": 9}}', {start: false});
  const {error, exitCode} = await clawd.json('start');
  t.is(exitCode, 2);
  t.regex(error.message, /line 3: limits\.depth must be a whole number from 0 to 3/);
  await t.throwsAsync(clawd.tmux('list-sessions'));
});

for (const [name, text, words] of [
  ['an unreadable', '{"format": 1, "sess', /is not readable/],
  ['an empty', '', /is not readable/],
  ['a foreign', '[]', /does not hold clawd's state/],
  ['a newer', '{"format": 99}', /format 99, from a newer clawd/],
]) {
  test(`${name} state file is reported and kept`, async (t) => {
    const clawd = await instance(t, {}, {start: false});
    const file = path.join(clawd.home, 'state.json');
    writeFileSync(file, text);
    const {error} = await clawd.json('start');
    t.is(error.code, 'store_failed');
    t.regex(error.message, words);
    t.is(readFileSync(file, 'utf8'), text);
  });
}

test('when the state cannot be written, a dispatch fails cleanly and sessions go on', async (t) => {
  const clawd = await instance(t, {}, {env: {NODE_ENV: 'test'}});
  const root = await clawd.root();
  const child = await root.dispatch();
  const block = path.join(clawd.home, 'state.json.tmp');
  await until(() => mkdirSync(block) ?? true);
  t.like(await root.json('dispatch', 'more'), {exitCode: 1, error: {code: 'store_failed'}});
  t.like(await child.json('done', 'lost?'), {exitCode: 1, error: {code: 'store_failed'}});
  t.like(await clawd.ok('status'), {meters: {slots: {used: 1}, rate: {used: 1}}});
  t.is((await clawd.panes()).size, 2);
  await root.sh(`rmdir '${block}'`);
  await child.run('done', 'kept');
  child.exit(0);
  t.like(await root.json('wait'), {exitCode: 0, sessions: [{result: {summary: 'kept'}}]});
});

test("files that clawd checks out have the user's usual mode", async (t) => {
  const clawd = await instance(t);
  const commit = 'git init -q && echo a >a && git add a && git -c user.name=T -c user.email=t@example.com commit -qm a';
  await clawd.exec(['sh', '-c', commit], '--wait');
  const {cwd} = await clawd.exec(['true'], '--worktree');
  t.is(statSync(path.join(cwd, 'a')).mode, statSync(path.join(clawd.work, 'a')).mode);
});
