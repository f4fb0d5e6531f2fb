import {symlinkSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {instance} from '../helpers/instance.js';
import {daemon, isRunning, setsid} from '../helpers/processes.js';
import {asCodex, standIns} from '../helpers/stand-ins.js';
import {until} from '../helpers/until.js';

const stubborn = (name) => `trap "" TERM HUP; echo $$ >${name}; exec sleep 600`;

test('at the deadline every process ends, however it has hidden, and the parent gets the last words', async (t) => {
  const script = [
    'trap "" TERM HUP',
    `${setsid} sh -c '${stubborn('helper')}' &`,
    `env -i PATH="$PATH" ${setsid} sh -c '${stubborn('bare')}' &`,
    daemon(stubborn('daemon')),
    `(env -i PATH="$PATH" nohup sh -c '${stubborn('orphan')}' >/dev/null &)`,
    'echo half way there',
    'exec sleep 600',
  ].join('\n');
  const clawd = await instance(t, {agents: {stubborn: {command: ['sh', '-c', script]}}});
  const namesake = path.join(clawd.bin, 'claude');
  symlinkSync('/bin/sleep', namesake);
  const bystander = execa(namesake, ['600'], {reject: false});
  t.teardown(() => bystander.kill());

  const {session} = await clawd.ok('dispatch', '--agent', 'stubborn', '--timeout', '3s', 'x');
  const pids = await until(() => ['helper', 'bare', 'daemon', 'orphan'].map((name) => Number(clawd.read(name))));
  const {exitCode, stdout} = await clawd.run('wait');
  t.is(exitCode, 1);
  t.regex(stdout, new RegExp(`timed out[^]*half way there[^]*clawd resume ${session.id}`));
  t.deepEqual([session.pid, ...pids].filter(isRunning), []);
  t.true(isRunning(bystander.pid));
  t.regex((await clawd.ok('show', session.id)).messages[0].text, /session ends in.*Report what you have/);
});

test('a child that exits takes its background processes along, and a root keeps them', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch();
  await root.sh(daemon('echo $$ >kept; exec sleep 600'));
  await child.sh(daemon('echo $$ >swept; exec sleep 600'));
  const [kept, swept] = await until(() => ['kept', 'swept'].map((name) => Number(clawd.read(name))));
  for (const each of [child, root]) each.exit(0);
  await clawd.json('wait', root.id, child.id);
  t.deepEqual([kept, swept].map(isRunning), [true, false]);
});

test('extend adds time', async (t) => {
  const clawd = await instance(t);
  const {id, deadline} = await clawd.exec(['sleep', '600']);
  t.is(Date.parse((await clawd.ok('extend', id, '1h30m')).session.deadline) - Date.parse(deadline), 90 * 60_000);
  t.regex((await clawd.json('extend', (await clawd.root()).id, '1m')).error.message, /has no deadline/);
});

/** Lets more time pass than `timeout`, measured by another session's deadline. */
const outlast = (clawd, timeout) =>
  clawd.json('dispatch', '--wait', '--timeout', timeout, '--exec', '--', 'sleep', '600');

test('the clock waits while a session needs the person', async (t) => {
  const script = String.raw`printf '\033]2;[ ! ] Action Required\007'; until [ -e answered ]; do sleep 0.05; done; printf '\033]2;Working\007'; exec sleep 600`;
  const clawd = await instance(t, {agents: {codex: {command: ['sh', '-c', script]}}});
  const {id} = (await clawd.ok('dispatch', '--agent', 'codex', '--timeout', '2s', 'x')).session;
  await clawd.when(id, ({clockHeld}) => clockHeld);
  await outlast(clawd, '2s');
  t.is((await clawd.show(id)).state, 'running');
  await clawd.exec(['touch', 'answered']);
  t.is((await clawd.ended(id)).outcome, 'timed_out');
});

test('the clock waits while the machine sleeps', async (t) => {
  const clawd = await instance(t);
  const {pid} = (await clawd.ok('status')).supervisor;
  const {id, deadline} = await clawd.exec(['sleep', '600'], '--timeout', '4s');
  process.kill(pid, 'SIGSTOP');
  await until(() => Date.now() > Date.parse(deadline) + 2000);
  process.kill(pid, 'SIGCONT');
  const woken = await clawd.when(id, (session) => session.deadline !== deadline || session.state !== 'running');
  t.is(woken.state, 'running');
  t.is((await clawd.ended(id)).outcome, 'timed_out');
});

test('pausing its own tree gains a busy session no time', async (t) => {
  const clawd = await instance(t);
  const {id} = await clawd.exec(['sh', '-c', 'clawd pause; exec sleep 600'], '--timeout', '1s');
  t.is((await clawd.ended(id)).outcome, 'timed_out');
});

test('close lists the live descendants, and needs a choice', async (t) => {
  const clawd = await instance(t);
  for (const [choice, state] of [
    ['--yes', 'ended'],
    ['--keep-children', 'running'],
  ]) {
    const root = await clawd.root();
    const child = await root.dispatch('--title', 'worker');
    await child.run('note', 'Port the parser');
    const {exitCode, error} = await clawd.json('close', root.id);
    t.deepEqual([exitCode, error.code], [77, 'has_children']);
    t.regex(error.message, /"worker" \(\w+\), running \d+s, plan: Port the parser/);
    t.is((await clawd.ok('close', root.id, choice)).session.outcome, 'cancelled');
    t.like(await clawd.show(child.id), {state, orphan: state === 'running'});
  }
});

test('a parent whose child the person closed is told not to retry', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  await clawd.ok('close', (await root.dispatch()).id);
  t.regex((await root.run('wait')).stdout, /cancelled.*\nThe person closed it\. Do not retry/);
});

test('a root that is killed, or whose window is, cancels nothing', async (t) => {
  const clawd = await instance(t);
  const ways = {
    failed: ({pid}) => process.kill(pid, 'SIGKILL'),
    lost: async ({pid}) => clawd.tmux('kill-window', '-t', (await clawd.panes()).get(pid)),
  };
  for (const [outcome, kill] of Object.entries(ways)) {
    const root = await clawd.root();
    const child = await root.dispatch();
    await kill(root);
    t.is((await clawd.ended(root.id)).outcome, outcome);
    t.like(await clawd.show(child.id), {state: 'running', orphan: true});
    await child.run('done', 'still counts');
    child.exit(0);
    t.is((await clawd.ended(child.id)).result.summary, 'still counts');
  }
});

test('closing a tree whose members keep dispatching shuts it first, and ends all of it', async (t) => {
  const script = 'trap "" TERM; while :; do clawd dispatch x; sleep 0.1; done';
  const limits = {depth: 3, children: 2, total: 6, rate: 1000};
  const clawd = await instance(t, {agent: 'breeder', agents: {breeder: {command: ['sh', '-c', script]}}, limits});
  const root = (await clawd.ok('new')).session;
  await until(async () => (await clawd.ls()).length === 7);
  await clawd.ok('close', root.id, '--yes');
  t.deepEqual(await clawd.ls(), []);
  t.is((await clawd.ls('--all')).length, 7);
  t.is((await clawd.panes()).size, 0);
});

test('a session that is taken over has no deadline, outlives its parent, and keeps its slot', async (t) => {
  const clawd = await instance(t, {agents: standIns, limits: {children: 2}});
  const root = await clawd.root();
  const child = await asCodex(clawd, await root.dispatch('--agent', 'codex'));
  t.like(await clawd.ok('takeover', child.id), {session: {takenOver: true, deadline: null, parent: root.id}});
  await clawd.when(root.id, ({undelivered}) => undelivered > 0);
  t.regex((await root.run('inbox')).stdout, /has taken over/);
  t.is((await root.json('close', child.id)).error.code, 'not_allowed');
  t.is((await child.json('dispatch', 'x')).error.code, 'depth_exceeded');
  await child.becomes('idle');
  await outlast(clawd, '2s');
  t.is(child.typed(), '');
  await clawd.ok('close', root.id);
  t.is((await clawd.ok('status')).meters.slots.used, 1);
  t.truthy((await clawd.ok('release', child.id)).session.deadline);
});
