import {mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {binary, instance} from '../helpers/instance.js';
import {daemon, isRunning, onLinux, setsid} from '../helpers/processes.js';
import {puppetPath} from '../helpers/puppet.js';
import {asClaude, standIns} from '../helpers/stand-ins.js';
import {until} from '../helpers/until.js';

const attempt = (name, verb = 'dispatch') => `clawd ${verb} --json x >${name}.json`;
const codeIn = (clawd, name) =>
  until(() => JSON.parse(clawd.read(`${name}.json`))).then(({error}) => error?.code ?? 'admitted');

test('a child is refused however it calls', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch();
  const own = path.join(clawd.folder, 'own.sock');
  const ways = {
    plain: attempt('plain'),
    emptied: `env -i "$(command -v clawd)" dispatch --json x >emptied.json`,
    setsid: `${setsid} ${attempt('setsid')}`,
    nohup: `(nohup ${attempt('nohup')} &)`,
    daemon: daemon(attempt('daemon')),
    ownTmux: `tmux -S ${own} -f /dev/null new-session -d '${attempt('ownTmux')}'`,
    label: `CLAWD_SESSION=${root.id} ${attempt('label')}`,
    marked: `CLAUDECODE=1 ${attempt('marked')}`,
  };
  for (const [name, script] of Object.entries(ways)) {
    await child.sh(script);
    t.is(await codeIn(clawd, name), 'depth_exceeded', name);
  }
  await child.sh(attempt('new', 'new'));
  t.is(await codeIn(clawd, 'new'), 'not_allowed');
  t.is((await clawd.ls('--all')).length, 2);
  t.like(await until(async () => (await clawd.events('refused')).find(({count}) => count === 8)), {
    session: child.id,
    code: 'depth_exceeded',
  });
});

(onLinux ? test : test.skip)('a daemon that has shed every tie is refused, and shown as a stray', async (t) => {
  const clawd = await instance(t);
  const child = await (await clawd.root()).dispatch();
  await child.sh(daemon(`${attempt('shed')}; echo $$ >pid; exec sleep 600`, 'env -i PATH="$PATH"'));
  t.is(await codeIn(clawd, 'shed'), 'unknown_caller');
  const pid = await until(() => Number(clawd.read('pid')));
  t.deepEqual(
    (await clawd.ok('status')).strays.map((stray) => stray.pid),
    [pid],
  );
});

test('a pane that clawd did not open is closed, with its processes, and logged', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const pane = (await clawd.panes()).get(root.pid);
  for (const way of [
    ['new-window', '-d', '-t', '=clawd:'],
    ['split-window', '-t', pane],
    ['new-session', '-d'],
  ]) {
    const pid = await clawd.tmux(...way, '-P', '-F', '#{pane_pid}', 'sleep', '600');
    await until(() => !isRunning(pid));
  }
  await until(async () => (await clawd.tmux('list-panes', '-a')).split('\n').length === 2);
  t.regex((await clawd.events('fault'))[0].text, /did not open/);
  t.true(isRunning(root.pid));
});

test("a session's bare tmux does not reach clawd's server", async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  await root.sh(`TMUX_TMPDIR='${clawd.work}' tmux kill-server`);
  t.is((await clawd.show(root.id)).state, 'running');
});

test('a session may act only below itself, and never as the person', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const [child, sibling, stranger] = [await root.dispatch(), await root.dispatch(), await clawd.root()];
  for (const [who, ...args] of [
    ...[
      ['stop', '--yes'],
      ['reload'],
      ['unpause'],
      ['new'],
      ['attach', child.id],
      ['takeover', child.id],
      ['release', child.id],
      ['extend', child.id, '1h'],
    ].map((each) => [root, ...each]),
    [child, 'close', sibling.id],
    [child, 'close', root.id, '--yes'],
    [child, 'send', sibling.id, 'hello'],
    [child, 'handoff', 'all of it'],
    [stranger, 'close', child.id],
    [stranger, 'pause', root.id],
  ]) {
    t.like(await who.json(...args), {exitCode: 77, error: {code: 'not_allowed'}}, args.join(' '));
  }
  t.like(await child.json('whoami'), {
    caller: 'session',
    mayDispatch: false,
    session: {id: child.id, parent: root.id, depth: 1},
  });
  t.like(await root.json('close', child.id), {exitCode: 0, session: {outcome: 'cancelled'}});
});

/** An agent that the person started: a process that marks the commands that it runs. */
const outsideAgent = (clawd, script) =>
  execa(
    'sh',
    ['-c', `clawd() { CLAUDECODE=1 CLAUDE_PID=$$ '${process.execPath}' '${binary}' "$@"; }; ${script}; exit`],
    {env: clawd.env, extendEnv: false, cwd: clawd.work, reject: false},
  );

test('each outside agent is a root of its own, is not the person, and ends with its process', async (t) => {
  const clawd = await instance(t, {agent: 'claude', agents: standIns, limits: {children: 1}});
  const script =
    'clawd dispatch --json a; clawd dispatch --json b; clawd stop --json; clawd dispatch --json --exec -- ls';
  const runs = await Promise.all([outsideAgent(clawd, script), outsideAgent(clawd, script)]);
  const [first, second] = runs.map(({stdout}) => stdout.split('\n').map((line) => JSON.parse(line)));
  t.deepEqual(
    first.map(({error}) => error?.code),
    [undefined, 'parent_full', 'not_allowed', 'not_allowed'],
  );
  t.not(first[0].session.parent, second[0].session.parent);
  t.like(await clawd.ended(first[0].session.parent), {agent: 'claude', outside: true, deadline: null});
  t.like(await clawd.show(first[0].session.id), {state: 'running', orphan: true});
});

test('the person has no root until a dispatch is admitted, and keeps the same one', async (t) => {
  const clawd = await instance(t);
  t.like(await clawd.ok('whoami'), {caller: 'person', session: null});
  const [first, second] = [await clawd.exec(['true']), await clawd.exec(['true'])];
  t.is(first.parent, second.parent);
  t.like(await clawd.ok('whoami'), {session: {id: first.parent, depth: 0, outside: true}});
  t.is((await clawd.json('done', 'x')).error.code, 'not_allowed');
});

test('an agent below full cannot use dispatch to get round its approvals', async (t) => {
  const agents = {...standIns, careful: {command: [puppetPath], permissions: 'edits'}};
  const clawd = await instance(t, {agents, limits: {children: 20}});
  const secret = path.join(clawd.folder, 'secret');
  writeFileSync(secret, 'key');
  for (const name of ['.env', 'task.md']) writeFileSync(path.join(clawd.work, name), 'text');
  symlinkSync(secret, path.join(clawd.work, 'link'));
  symlinkSync(clawd.folder, path.join(clawd.work, 'out'));
  mkdirSync(path.join(clawd.work, 'inside'));
  const root = await clawd.root('--agent', 'careful');
  for (const args of [
    ['--exec', '--', 'ls'],
    ['--agent', 'claude', '--permissions', 'auto', 'x'],
    ['--agent', 'puppet', 'x'],
    ['--agent', 'careful', '--cwd', '..', 'x'],
    ['--agent', 'careful', '--cwd', 'out', 'x'],
    ...[secret, 'link', '.env'].map((file) => ['--agent', 'careful', '--file', file]),
  ]) {
    t.like(await root.json('dispatch', ...args), {exitCode: 77, error: {code: 'not_allowed'}}, args.join(' '));
  }
  t.regex((await root.sh('cd / && clawd dispatch --agent careful x')).stderr, /not_allowed/);
  t.like(await root.json('dispatch', '--agent', 'claude', '--cwd', 'inside', '--file', 'task.md'), {
    session: {permissions: 'edits'},
  });
  t.like(await root.json('dispatch', '--agent', 'claude', '--permissions', 'ask', 'x'), {
    session: {permissions: 'ask'},
  });
});

test("a child takes its parent's current level, and an unknown level counts as ask", async (t) => {
  const clawd = await instance(t, {agent: 'claude', agents: standIns});
  const root = asClaude(clawd, await clawd.root());
  t.like(await root.json('dispatch', 'x'), {session: {permissions: null}});
  t.is((await root.json('dispatch', '--permissions', 'edits', 'x')).error.code, 'not_allowed');
  root.hook({permission_mode: 'acceptEdits'});
  t.like(await root.json('dispatch', 'x'), {session: {permissions: 'edits'}});
  root.hook({permission_mode: 'default'});
  t.like(await root.json('dispatch', 'x'), {session: {permissions: 'ask'}});
});

test('a plain command is unrestricted, but an agent started inside one is not', async (t) => {
  const clawd = await instance(t);
  const shell = await clawd.root('--exec', '--', puppetPath);
  t.is((await shell.sh('clawd dispatch --cwd / --exec -- true')).exitCode, 0);
  t.is((await shell.sh('CODEX_THREAD_ID=1 clawd dispatch --exec -- true')).exitCode, 77);
});
