import {readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {instance} from '../helpers/instance.js';
import {daemon, isRunning} from '../helpers/processes.js';
import {until} from '../helpers/until.js';

test('a killed owner comes back and adopts every session, with deadlines, rate and messages', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch();
  await root.run('send', child.id, 'remember this');
  const before = await clawd.ls();
  await clawd.killOwner();
  t.deepEqual(await clawd.ls(), before);
  t.is((await clawd.ok('status')).meters.rate.used, 1);
  t.is((await child.json('dispatch', 'x')).error.code, 'depth_exceeded');
  t.like(await child.json('inbox'), {messages: [{text: 'remember this'}]});
});

test('wait and done ride out a restart, and an exit during it is not missed', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const [reporter, quitter] = [await root.dispatch(), await root.dispatch()];
  const {pid} = (await clawd.ok('status')).supervisor;
  const waiting = root.json('wait');
  process.kill(pid, 'SIGSTOP');
  const reporting = reporter.run('done', 'through the restart');
  quitter.exit(4);
  await until(() => !isRunning(quitter.pid));
  process.kill(pid, 'SIGKILL');
  t.is((await reporting).exitCode, 0);
  reporter.exit(0);
  t.like(await waiting, {sessions: [{result: {summary: 'through the restart'}}, {outcome: 'failed', exitCode: 4}]});
});

test('a dispatch starts once, wherever the owner is killed', async (t) => {
  const clawd = await instance(t, {limits: {children: 100, rate: 100}});
  const ids = [];
  for (let round = 0; round < 8; round++) {
    const {pid} = (await clawd.ok('status')).supervisor;
    // The first to start kills the owner while the others are at every stage of their launch.
    const script = `echo $CLAWD_SESSION >>started; mkdir round${round} 2>/dev/null && kill -9 ${pid}; true`;
    const sessions = await Promise.all([1, 2, 3, 4].map(() => clawd.exec(['sh', '-c', script])));
    ids.push(...sessions.map(({id}) => id));
    t.is((await clawd.json('wait', ...ids)).exitCode, 0);
  }
  t.deepEqual(
    clawd.read('started').trim().split('\n').sort(),
    ids.sort((a, b) => (a < b ? -1 : 1)),
  );
  t.is((await clawd.ok('status')).meters.rate.used, 32);
});

test('a stop that the owner did not live to finish is finished by the next', async (t) => {
  const clawd = await instance(t);
  const {pid} = (await clawd.ok('status')).supervisor;
  const child = await clawd.exec(['sh', '-c', `trap "kill -9 ${pid}" TERM; touch ready; while :; do sleep 0.05; done`]);
  await until(() => clawd.read('ready') === '');
  t.like(await clawd.ok('close', child.id), {session: {state: 'ended', outcome: 'cancelled'}});
  t.false(isRunning(child.pid));
});

test('when the tmux server is killed, waits return, sessions read lost, and nothing resumes', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch();
  await child.sh(daemon('echo $$ >daemon; exec sleep 600'));
  const survivor = await until(() => Number(clawd.read('daemon')));
  const waiting = clawd.run('wait', child.id);
  let progress = '';
  waiting.stderr.on('data', (chunk) => (progress += chunk));
  await until(async () => (await child.run('note', `plan ${Date.now()}`)) && progress);
  const {tmux, supervisor} = await clawd.ok('status');
  process.kill(tmux.pid, 'SIGKILL');
  t.regex((await waiting).stdout, /lost/);
  await until(() => !isRunning(supervisor.pid));
  t.false(isRunning(survivor));
  await clawd.ok('start');
  t.deepEqual(
    (await clawd.ls('--all')).map(({outcome}) => outcome),
    ['lost', 'lost'],
  );
  t.is((await clawd.panes()).size, 0);
});

test('after everything dies at once, a cold start marks the sessions lost', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const {tmux, supervisor} = await clawd.ok('status');
  process.kill(tmux.pid, 'SIGSTOP');
  process.kill(supervisor.pid, 'SIGSTOP');
  for (const pid of [tmux.pid, supervisor.pid]) process.kill(pid, 'SIGKILL');
  await until(() => !isRunning(tmux.pid));
  t.is((await clawd.json('ls')).exitCode, 69);
  await clawd.ok('start');
  t.like(await clawd.show(root.id), {state: 'ended', outcome: 'lost'});
  t.like(await clawd.ok('resume', root.id), {session: {id: root.id, state: 'running'}});
});

test('a dropped control connection is made again', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  for (let round = 0; round < 3; round++) {
    process.kill(await until(async () => Number(await clawd.tmux('list-clients', '-F', '#{client_pid}'))), 'SIGKILL');
    t.is((await root.run('dispatch', '--wait', '--exec', '--', 'true')).exitCode, 0);
  }
});

test("if the owner's window is closed, it is opened again and no session ends", async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const {pid} = (await clawd.ok('status')).supervisor;
  await clawd.tmux('kill-window', '-t', '=clawd:0');
  await until(async () => (await clawd.ok('status')).supervisor.pid !== pid);
  t.is((await root.json('whoami')).session.state, 'running');
});

test('ended sessions leave the state file for the history, and are all still there', async (t) => {
  const clawd = await instance(t, {limits: {children: 100, rate: 100}});
  const root = await clawd.root();
  await root.sh('for n in $(seq 30); do clawd dispatch --title job$n --exec -- clawd done $n; done');
  await until(async () => (await clawd.ls()).length === 1);
  await clawd.killOwner();
  t.true(Object.keys(JSON.parse(readFileSync(path.join(clawd.home, 'state.json'), 'utf8')).sessions).length < 20);
  t.deepEqual(
    (await root.json('wait')).sessions.map(({result}) => Number(result.summary)),
    Array.from({length: 30}, (_, index) => index + 1),
  );
  await clawd.killOwner();
  t.deepEqual((await root.json('wait')).sessions, []);
});
