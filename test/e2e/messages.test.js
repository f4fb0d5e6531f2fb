import test from 'ava';
import {instance} from '../helpers/instance.js';
import {puppetPath} from '../helpers/puppet.js';
import {asCodex, standIns} from '../helpers/stand-ins.js';
import {until} from '../helpers/until.js';

const codex = {agent: 'codex', agents: standIns};

/** Passes once the supervisor has had every chance to type, and has not. */
const staysHeld = async (t, clawd, agent) => {
  await clawd.when(agent.id, ({undelivered}) => undelivered > 0);
  await clawd.json('dispatch', '--wait', '--exec', '--', 'true');
  t.is(await agent.typed(), '');
};

test('messages go down, up and from the person, and are read once', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch();
  await root.run('send', child.id, 'go', 'left');
  await clawd.ok('send', child.id, 'no, right');
  t.like(await child.json('inbox'), {
    messages: [
      {from: root.id, text: 'go left'},
      {from: null, text: 'no, right'},
    ],
  });
  t.deepEqual((await child.json('inbox')).messages, []);
  t.is((await child.json('inbox', '--all')).messages.length, 2);

  const waiting = root.json('wait');
  await child.run('send', 'parent', 'which one?');
  t.like(await waiting, {
    exitCode: 3,
    messages: [{from: child.id, text: 'which one?'}],
    sessions: [{state: 'running'}],
  });
  t.is((await root.run('wait', '--timeout', '50ms')).exitCode, 124);
});

test('send to an ended session fails and names resume', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  await clawd.ok('close', root.id);
  const {exitCode, error} = await clawd.json('send', root.id, 'hello');
  t.is(exitCode, 1);
  t.regex(error.message, new RegExp(`clawd resume ${root.id}`));
});

test("a session's messages are bounded in rate, also across a restart", async (t) => {
  const clawd = await instance(t);
  const child = await (await clawd.root()).dispatch();
  t.is((await child.sh('for n in $(seq 20); do clawd send parent $n || exit; done')).exitCode, 0);
  await clawd.killOwner();
  t.like(await child.json('send', 'parent', 'more'), {exitCode: 75, error: {code: 'rate_limited'}});
});

test('nothing is ever typed into a shell or an agent of unknown state', async (t) => {
  const clawd = await instance(t);
  for (const args of [['--exec', '--', puppetPath], []]) {
    const session = await clawd.root(...args);
    await clawd.ok('send', session.id, 'touch ran');
    await staysHeld(t, clawd, {id: session.id, typed: async () => (await clawd.run('logs', session.id)).stdout});
  }
});

test('a message is typed as text behind fixed words, with one Enter', async (t) => {
  const clawd = await instance(t, codex);
  const root = await asCodex(clawd, await clawd.root());
  let expected = '';
  for (const text of ['!rm -rf x', '/clear', 'see @word', 'ends with \\', 'two\u001B[201~\r parts\u0003']) {
    await root.becomes('idle');
    await clawd.ok('send', root.id, text);
    expected += `[clawd] Message from the person: ${text.replace('\u001B[201~', '').replace('\u0003', '')} \r`;
    await until(() => root.typed().length >= expected.length);
  }
  t.is(root.typed(), expected);
});

test('a notice waits while the parent works, shows a dialog or is in copy mode, and then arrives once', async (t) => {
  const clawd = await instance(t, codex);
  const root = await asCodex(clawd, await clawd.root());
  const pane = (await clawd.panes()).get(root.pid);
  const child = await root.dispatch('--title', 'worker');
  await child.run('done', 'all green');
  child.exit(0);
  await staysHeld(t, clawd, root);
  await root.becomes('needs_input');
  await staysHeld(t, clawd, root);
  await clawd.tmux('copy-mode', '-t', pane);
  await root.becomes('idle');
  await staysHeld(t, clawd, root);
  await clawd.tmux('copy-mode', '-q', '-t', pane);
  await clawd.when(root.id, ({undelivered}) => undelivered === 0);
  await clawd.killOwner();
  await clawd.json('dispatch', '--wait', '--exec', '--', 'true');
  t.regex(
    root.typed(),
    /^\[clawd\] Your child "worker" \(\w+\) has ended \(succeeded\): all green\rGet all of it with .* \r$/,
  );
});

test('a parent that was waiting gets no notice, and neither does one that has read the result', async (t) => {
  const clawd = await instance(t, codex);
  const root = await asCodex(clawd, await clawd.root());
  const child = await root.dispatch();
  child.exit(0);
  await clawd.when(root.id, ({undelivered}) => undelivered > 0);
  await root.run('wait');
  await root.becomes('idle');
  await clawd.ok('send', root.id, 'marker');
  t.is(await until(() => root.typed().endsWith('\r') && root.typed()), '[clawd] Message from the person: marker \r');
});

test('an idle child is reminded once, and has stalled when it goes idle again', async (t) => {
  const clawd = await instance(t, codex);
  const root = await clawd.root('--agent', 'puppet');
  const child = await asCodex(clawd, await root.dispatch());
  await child.becomes('idle');
  await until(() => child.typed().endsWith('\r'));
  t.regex(child.typed(), /turn ended with no result.*mcp__clawd__done/);
  await child.becomes('working');
  await child.becomes('idle');
  t.like(await root.json('wait'), {
    exitCode: 3,
    messages: [{kind: 'stalled'}],
    sessions: [{stalled: true, state: 'running'}],
  });
  t.is((await root.run('wait', '--timeout', '50ms')).exitCode, 124);
  t.is(child.typed().split('[clawd]').length, 2);
  await child.becomes('working');
  await clawd.when(child.id, ({stalled}) => !stalled);
});

test('wait comes back once when a child needs the person, for the parent and for an onlooker', async (t) => {
  const clawd = await instance(t, codex);
  const root = await clawd.root('--agent', 'puppet');
  const child = await asCodex(clawd, await root.dispatch());
  await child.becomes('needs_input');
  for (const who of [root, clawd]) {
    t.like(await who.json('wait', child.id), {exitCode: 3, sessions: [{activity: 'needs_input'}]});
    t.is((await who.json('wait', child.id, '--timeout', '50ms')).exitCode, 124);
  }
});

test('pause shuts the gate and interrupts whoever works, but answers no dialog, until the person lifts it', async (t) => {
  const clawd = await instance(t, codex);
  const root = await asCodex(clawd, await clawd.root());
  const asking = await asCodex(clawd, await root.dispatch());
  const other = await asCodex(clawd, await clawd.root());
  await asking.becomes('needs_input');
  t.like(await asking.json('pause'), {session: {id: root.id}, interrupted: 1});
  await until(() => root.typed() === '\u001B');
  t.like(await root.json('dispatch', 'x'), {exitCode: 75, error: {code: 'paused'}});
  t.is((await other.json('dispatch', 'x')).exitCode, 0);

  await root.becomes('idle');
  await root.becomes('working');
  await until(() => root.typed() === '\u001B\u001B');
  await root.becomes('idle');
  await clawd.ok('unpause', root.id);
  await until(() => /pause.*is over/.test(root.typed()));
  t.deepEqual([asking.typed(), other.typed()], ['', '']);

  await clawd.ok('pause');
  await clawd.killOwner();
  for (const args of [['new'], ['dispatch', 'x']]) t.is((await clawd.json(...args)).error.code, 'paused');
  await clawd.ok('unpause');
  t.is((await root.json('dispatch', 'x')).exitCode, 0);
});
