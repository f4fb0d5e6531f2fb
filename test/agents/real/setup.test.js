import path from 'node:path';
import test from 'ava';
import {binary} from '../../helpers/instance.js';
import {hang, mcp, run} from '../helpers/model.js';
import {clawdStep, gate} from '../helpers/steps.js';
import {openTerminal} from '../helpers/terminal.js';
import {userOfClawd} from '../helpers/user.js';

/** A user who has run `clawd setup`, and starts the agent in a terminal of their own. */
const afterSetup = async (t, agent) => {
  const user = await userOfClawd(t);
  await user.ok('setup', agent);
  const env = {...user.env, PATH: `${path.dirname(binary)}:${user.env.PATH}`};
  const told = (cue) => JSON.stringify(user.model.turns.find((turn) => turn.cue === cue).body);
  return {...user, told, start: (...command) => openTerminal(t, {...user, env}, command)};
};

test('after setup, Claude Code dispatches unasked and is woken by its wait, until that is removed', async (t) => {
  const user = await afterSetup(t, 'claude');
  const report = gate(run('clawd done "The answer is 42"'));
  user.model.on(
    'OUT-1',
    run('clawd dispatch --title kid "Do KID-1"'),
    run('clawd wait', {run_in_background: true}),
    'Waiting.',
  );
  user.model.on('KID-1', report);
  const terminal = await user.start('claude', '--', 'Start OUT-1');
  await terminal.sees(/Waiting\./);
  t.regex(user.told('OUT-1'), /Handing work to other agents with clawd/);
  report.open();
  await user.heard(/task-notification[^]*completed/);
  t.like(await user.ls('--all'), [
    {agent: 'claude', outside: true},
    {title: 'kid', outcome: 'succeeded', unread: false},
  ]);

  await user.ok('setup', 'claude', '--remove');
  user.model.on('OUT-2', run('clawd dispatch "Do KID-2"'));
  await (await user.start('claude', '--', 'Start OUT-2')).sees(/Do you want to|requires approval/);
  t.notRegex(user.told('OUT-2'), /Handing work/);
});

test('after setup, Codex dispatches and waits over MCP in its sandbox', async (t) => {
  const user = await afterSetup(t, 'codex');
  user.model.on('OUT-1', mcp('dispatch', {title: 'kid', prompt: 'Do KID-1'}), mcp('wait'), 'All done.');
  user.model.on('KID-1', mcp('done', {summary: 'The answer is 42'}));
  await user.start('codex', '--no-daemon', 'Start OUT-1');
  t.regex((await user.results('OUT-1', 2))[1], /The answer is 42/);
  t.regex(user.told('OUT-1'), /Handing work to other agents with clawd/);
});

for (const command of [
  ['claude', '--'],
  ['codex', '--no-daemon'],
]) {
  const [agent] = command;
  test(`two ${agent} conversations outside clawd are two roots`, async (t) => {
    const user = await afterSetup(t, agent);
    user.model.on('KID-1', hang);
    for (const cue of ['OUT-1', 'OUT-2']) {
      user.model.on(cue, clawdStep(agent, 'dispatch', {prompt: 'Do KID-1'}), 'Dispatched.');
      await user.start(...command, `Start ${cue}`);
      await user.results(cue, 1);
    }
    const roots = (await user.ls()).filter(({depth}) => depth === 0);
    t.deepEqual(
      roots.map(({liveChildren}) => liveChildren),
      [1, 1],
    );
  });
}
