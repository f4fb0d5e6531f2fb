import test from 'ava';
import {instance} from '../helpers/instance.js';
import {isRunning} from '../helpers/processes.js';
import {asCodex, standIns} from '../helpers/stand-ins.js';
import {until} from '../helpers/until.js';
import {openTerminal} from '../tui/terminal.js';

const attachTo = async (t, clawd, {id, title}) => {
  const terminal = await openTerminal(t, clawd, {args: ['attach', id]});
  await terminal.sees(title);
  return terminal;
};

const hangUp = async (clawd, terminal) => {
  await terminal.tmux('kill-server');
  await until(async () => !(await clawd.tmux('list-clients', '-F', '#{client_control_mode}')).includes('0'));
};

test('typing holds the clock, and keeps the session open after done, while looking does neither', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch('--title', 'worker');
  const terminal = await attachTo(t, clawd, child);
  t.false((await clawd.show(child.id)).clockHeld);
  await terminal.type('hi');
  await clawd.when(child.id, ({clockHeld}) => clockHeld);

  await child.run('done', 'delivered all the same');
  t.like(await root.json('wait'), {
    exitCode: 0,
    sessions: [{state: 'running', outcome: 'succeeded', result: {summary: 'delivered all the same'}}],
  });
  // A sibling that reports later is stopped within its five seconds, so this one has outlived them.
  const sibling = await root.dispatch();
  await sibling.run('done', 'x');
  t.like(await root.json('wait'), {sessions: {length: 1}});
  t.true(isRunning(child.pid));
  t.like(await clawd.ok('close', child.id), {session: {outcome: 'succeeded', unread: false}});
});

test('nothing is typed while a person is attached, or over their draft', async (t) => {
  const clawd = await instance(t, {agent: 'codex', agents: standIns});
  const root = await asCodex(clawd, await clawd.root('--title', 'lead'));
  const aWhile = () => clawd.json('dispatch', '--wait', '--timeout', '1500ms', '--exec', '--', 'sleep', '60');
  await root.becomes('idle');
  const terminal = await attachTo(t, clawd, root);
  await clawd.ok('send', root.id, 'news');
  await aWhile();
  t.is(root.typed(), '');
  await terminal.type('half a thought');
  await until(() => root.typed() === 'half a thought');
  await hangUp(clawd, terminal);
  await aWhile();
  t.is(root.typed(), 'half a thought');

  await root.becomes('working');
  await root.becomes('idle');
  await until(() => root.typed().endsWith('\r'));
  t.is(root.typed(), 'half a thought[clawd] Message from the person: news \r');
});

test('an old root stays after its handoff while a person types in it', async (t) => {
  const clawd = await instance(t);
  const old = await clawd.root('--title', 'lead');
  const other = await clawd.root();
  await (await attachTo(t, clawd, old)).type('wait');
  await until(async () => (await clawd.run('logs', old.id)).stdout.includes('wait'));
  for (const root of [old, other]) await root.run('handoff', 'the document');
  await clawd.ended(other.id);
  t.is((await clawd.show(old.id)).state, 'running');
});

test('at a terminal, close and stop ask', async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root();
  const child = await root.dispatch('--title', 'worker');
  for (const [args, answer, status] of [
    [['close', root.id], '', 77],
    [['close', root.id], 'k', 0],
    [['stop'], 'y', 0],
  ]) {
    t.true(isRunning(child.pid));
    const terminal = await openTerminal(t, clawd, {args});
    await terminal.sees(/"worker"[^]*\(N\)\?/);
    await terminal.press(...answer, 'Enter');
    await terminal.sees(`exit ${status}`);
  }
  t.false(isRunning(child.pid));
});

test("at a terminal, wait shows live progress, and a result's control sequences do nothing", async (t) => {
  const clawd = await instance(t);
  const child = await (await clawd.root()).dispatch('--title', 'worker');
  const terminal = await openTerminal(t, clawd, {args: ['wait', child.id]});
  await terminal.sees(/running.*worker/);
  await child.run('note', 'First things first');
  await terminal.sees('plan: First things first');
  await child.run('done', 'fine\u001B]2;taken\u0007\u001B[2J');
  child.exit(0);
  t.regex(await terminal.sees('exit 0'), /^✓ "worker".*\nPlan: First things first\nfine\nexit 0/);
  t.not(await terminal.tmux('display-message', '-p', '#{pane_title}'), 'taken');
});

test('each terminal is a root of its own, which ends with it', async (t) => {
  const clawd = await instance(t, {limits: {children: 1}});
  const args = ['dispatch', '--exec', '--', 'sleep', '600'];
  const terminals = [await openTerminal(t, clawd, {args}), await openTerminal(t, clawd, {args})];
  for (const terminal of terminals) await terminal.sees('exit 0');
  const [first, child] = await clawd.ls();
  await terminals[0].tmux('kill-server');
  await terminals[1].tmux('kill-server');
  await clawd.ended(first.id);
  t.like(await clawd.show(child.id), {state: 'running', orphan: true});
});

test("a session that attaches to clawd's tmux by itself is not the person there", async (t) => {
  const clawd = await instance(t);
  const root = await clawd.root('--title', 'lead');
  const own = `tmux -u -S '${clawd.folder}/own.sock' -f /dev/null`;
  await root.sh(`${own} new-session -d -x 120 -y 40 env -u TMUX tmux -S '${clawd.paths.tmuxSocket}' attach`);
  await until(async () => (await root.sh(`${own} capture-pane -p`)).stdout.includes('lead'));
  await root.sh(`${own} send-keys R`);
  t.like(await until(async () => (await clawd.events('refused'))[0]), {session: root.id, code: 'not_allowed'});
});
