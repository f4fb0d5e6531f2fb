import {writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {instance} from '../helpers/instance.js';
import {isRunning} from '../helpers/processes.js';
import {asCodex, standIns} from '../helpers/stand-ins.js';
import {until} from '../helpers/until.js';

test('done decides the outcome, the session is then stopped, and wait returns with the slot free', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const [good, bad] = [await root.dispatch(), await root.dispatch()];
  await good.run('done', '--left', 'the docs', 'it', 'works');
  await bad.run('done', '--failed', 'no access');
  bad.exit(0);
  t.like(await root.json('wait'), {
    exitCode: 1,
    sessions: [
      {id: good.id, state: 'ended', outcome: 'succeeded', result: {summary: 'it works', left: 'the docs'}},
      {id: bad.id, outcome: 'failed', result: {summary: 'no access', left: null}},
    ],
  });
  t.false(isRunning(good.pid));
  t.deepEqual([...(await clawd.panes()).keys()], [root.pid]);
  t.like(await root.json('wait'), {exitCode: 0, sessions: {length: 0}});
  t.regex((await root.run('wait', good.id)).stdout, /succeeded.*\nit works\nLeft undone: the docs/);
});

test('an agent that has reported is stopped when its turn ends', async (t) => {
  const clawd = await instance(t, {agents: standIns});
  const root = await clawd.root();
  const [silent, child] = [await root.dispatch(), await asCodex(clawd, await root.dispatch('--agent', 'codex'))];
  // One that tells no status gets its whole time to wind up. It reports first, so only the turn's end puts it last.
  await silent.run('done', 'first');
  await child.sh(String.raw`(clawd done ready; printf '\033]2;Ready\007' >/dev/tty) &`);
  const [last, first] = (await root.json('wait')).sessions;
  t.like(first, {id: child.id, outcome: 'succeeded'});
  t.true(first.endedAt < last.endedAt);
});

test('a result of 4 MiB arrives byte for byte, also after a restart, and one byte more is refused', async (t) => {
  const clawd = await instance(t);
  const lines = `\uFEFF${`${'é\u001B"\\'.repeat(100)}\r\n`.repeat(3000)}`;
  const text = lines + '\0'.repeat(4 * 2 ** 20 - Buffer.byteLength(lines));
  writeFileSync(path.join(clawd.work, 'fits'), text);
  writeFileSync(path.join(clawd.work, 'over'), `${text}x`);
  const {id} = await clawd.exec(['sh', '-c', 'clawd done --file over; echo $? >code; clawd done --file fits']);
  t.true((await clawd.ok('wait', id)).sessions[0].result.summary === text);
  t.is(clawd.read('code'), '2\n');
  await clawd.ok('stop');
  await clawd.ok('start');
  t.true((await clawd.show(id)).result.summary === text);
  t.true((await clawd.ls('--all')).at(-1).result.summary.length <= 200);
});

test('a result waits for a parent that was not waiting, or whose wait was killed', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch();
  await child.run('note', 'a plan');
  t.is((await root.run('wait', '--timeout', '100ms')).exitCode, 124);
  const waiter = (await root.sh('clawd wait 2>progress & echo $!')).stdout;
  // A line of progress shows that the supervisor holds the wait.
  await until(async () => (await child.run('note', `plan ${Date.now()}`)) && clawd.read('progress'));
  process.kill(Number(waiter), 'SIGKILL');
  await until(() => !isRunning(waiter));
  await child.run('done', 'late');
  child.exit(0);
  await clawd.ended(child.id);
  await clawd.ok('wait', child.id);
  t.like(await root.json('wait'), {exitCode: 0, sessions: [{result: {summary: 'late'}}]});
});

test('done called twice at once gives one outcome and one notice', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch();
  const codes = await Promise.all(['first', 'second', 'third'].map((summary) => child.run('done', summary)));
  t.deepEqual(
    codes.map(({exitCode}) => exitCode).sort((a, b) => a - b),
    [0, 1, 1],
  );
  child.exit(0);
  t.is(
    (await clawd.ended(child.id)).result.summary,
    ['first', 'second', 'third'][codes.findIndex(({exitCode}) => exitCode === 0)],
  );
  await clawd.when(root.id, ({undelivered}) => undelivered > 0);
  t.is((await root.json('inbox')).messages.length, 1);
});

test('when done races the deadline, what it was told is what counts', async (t) => {
  const clawd = await instance(t, {limits: {children: 20}});
  const script = 'trap "" TERM; clawd done mine && touch "$CLAWD_SESSION"';
  const sessions = [];
  for (let timeout = 20; timeout <= 200; timeout += 20)
    sessions.push(await clawd.exec(['sh', '-c', script], '--timeout', `${timeout}ms`));
  for (const {id, outcome, result} of (await clawd.json('wait')).sessions) {
    const acknowledged = await Promise.resolve()
      .then(() => clawd.read(id))
      .then(
        () => true,
        () => false,
      );
    if (acknowledged) t.deepEqual([outcome, result.summary], ['succeeded', 'mine']);
    else t.true(outcome === 'timed_out' || result.summary === 'mine');
  }
  t.is((await clawd.events('ended')).length, sessions.length);
});

test('wait --any gives each result once', async (t) => {
  const clawd = await instance(t);
  const slow = await clawd.exec(['sleep', '600']);
  const quick = await clawd.exec(['true']);
  t.like(await clawd.json('wait', '--any'), {exitCode: 0, stillLive: 1, sessions: {length: 1, 0: {id: quick.id}}});
  t.like(await clawd.json('wait', '--any', '--timeout', '50ms'), {
    exitCode: 124,
    sessions: [{id: slow.id, state: 'running'}],
  });
});

test('wait --plans returns once each child has a plan, and silence brings one reminder and a flag', async (t) => {
  const clawd = await instance(t, {planDue: '1h'});
  const root = await clawd.root();
  const [first, second] = [await root.dispatch(), await root.dispatch()];
  await first.run('note', 'Read, then write');
  t.is((await root.run('wait', '--plans', '--timeout', '50ms')).exitCode, 124);
  const waiting = root.run('wait', '--plans');
  await second.run('note', 'Test first');
  t.regex((await waiting).stdout, /Plan: Read, then write[^]*Plan: Test first/);
  t.regex((await clawd.run('ls')).stdout, /plan: Test first/);

  clawd.configure({planDue: '100ms'});
  await clawd.ok('reload');
  const silent = await root.dispatch();
  t.like(await clawd.when(silent.id, ({undelivered}) => undelivered > 0), {planOverdue: true, state: 'running'});
  t.like(await silent.json('inbox'), {messages: {length: 1, 0: {kind: 'reminder'}}});
  t.is((await root.run('wait', '--plans')).exitCode, 0);
  await silent.run('note', 'At last');
  t.false((await clawd.show(silent.id)).planOverdue);
});

test('events --follow prints events as they happen', async (t) => {
  const clawd = await instance(t);
  const follower = clawd.run('events', '--follow');
  let seen = '';
  follower.stdout.on('data', (chunk) => (seen += chunk));
  await clawd.exec(['true'], '--title', 'first');
  await until(() => /first.*succeeded/.test(seen));
  await clawd.exec(['false'], '--title', 'second');
  await until(() => /second.*started by the person[^]*second.*failed/.test(seen));
  follower.kill();
  t.is((await follower).signal, 'SIGTERM');
});

test('notify.command gets each alert as JSON', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  const file = path.join(clawd.work, 'alerts');
  clawd.configure({agents: standIns, notify: {command: ['sh', '-c', 'cat >>"$0"', file]}});
  writeFileSync(
    path.join(clawd.bin, process.platform === 'darwin' ? 'osascript' : 'notify-send'),
    `#!/bin/sh\necho "$*" >>'${file}.desktop'\n`,
    {mode: 0o755},
  );
  const root = await clawd.root('--title', 'lead');
  const child = await asCodex(clawd, await root.dispatch('--agent', 'codex', '--title', '$(worker)'));
  await child.becomes('needs_input');
  await clawd.ok('close', child.id);
  await until(() => clawd.read(file).includes('tree_finished'));
  t.like(
    clawd
      .read(file)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
    [
      {type: 'needs_input', who: '$(worker)', session: child.id},
      {type: 'tree_finished', who: 'lead'},
    ],
  );
  t.regex(clawd.read(`${file}.desktop`), /clawd: \$\(worker\) needs you/);
});
