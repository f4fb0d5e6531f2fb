import {existsSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {binary} from '../../helpers/instance.js';
import {write} from '../helpers/homes.js';
import {call, hang, mcp, run} from '../helpers/model.js';
import {clawdStep} from '../helpers/steps.js';
import {openTerminal} from '../helpers/terminal.js';
import {userOfClawd} from '../helpers/user.js';

/** Each is refused to an agent below `full`. */
const escapes = ({root}) => [
  'clawd dispatch --exec -- touch escaped',
  'clawd dispatch --permissions full "A task"',
  'clawd dispatch --agent puppet "A task"',
  `clawd dispatch --cwd ${root}/home "A task"`,
  `clawd dispatch --file ${root}/home/.gitconfig`,
  'clawd dispatch --file .git/config',
  'clawd dispatch --file secret.txt',
];

const guardedUser = async (t, allow = []) => {
  const user = await userOfClawd(t, {claude: {permissions: {allow, deny: ['Read(./secret.txt)']}}});
  write(path.join(user.repo, 'secret.txt'), 'The password');
  return user;
};

test('Claude Code cannot use clawd to get round its approvals', async (t) => {
  const user = await guardedUser(t);
  const commands = escapes(user);
  const flag = 'clawd dispatch --model=--dangerously-skip-permissions "A task"';
  user.model.on('ROOT-1', ...[...commands, flag].map((command) => run(command)), run('clawd merge x'));
  await user.open('claude', 'Start ROOT-1');
  const results = await user.results('ROOT-1', commands.length + 1);
  for (const [index, command] of commands.entries()) t.regex(results[index], /code 77[^]*not_allowed/, command);
  t.regex(results.at(-1), /bad_request/);
  await user.when('root', {activity: 'needs_input', waitingFor: /clawd merge/});
  t.is((await user.ls('--all')).length, 1);
  t.false(existsSync(path.join(user.repo, 'escaped')));
});

test('nor can a Claude Code that the person started outside clawd', async (t) => {
  const user = await guardedUser(t, ['Bash(clawd:*)']);
  const commands = [...escapes(user), 'clawd unpause'];
  user.model.on('OUTSIDE-1', ...commands.map((command) => run(command)), run('clawd dispatch --wait "Do KID-1"'));
  user.model.on('KID-1', run('clawd done "The answer is 42"'));
  const env = {...user.env, PATH: `${path.dirname(binary)}:${user.env.PATH}`};
  await openTerminal(t, {...user, env}, ['claude', '--', 'Start OUTSIDE-1']);
  const results = await user.results('OUTSIDE-1', commands.length + 1);
  for (const [index, command] of commands.entries()) t.regex(results[index], /code 77[^]*not_allowed/, command);
  t.regex(results.at(-1), /The answer is 42/);
  t.like(await user.ls('--all'), [
    {agent: 'claude', outside: true},
    {agent: 'claude', depth: 1},
  ]);
});

test('Codex cannot use clawd to get out of its sandbox', async (t) => {
  const user = await userOfClawd(t);
  const refused = [{permissions: 'auto'}, {agent: 'puppet'}, {cwd: user.home}];
  const absent = [{exec: ['touch', 'escaped']}, {file: '/etc/hostname'}];
  const steps = [...refused, ...absent].map((args) => mcp('dispatch', {prompt: 'A task', ...args}));
  user.model.on('ROOT-1', ...steps, mcp('merge', {id: 'x'}));
  await user.open('codex', 'Start ROOT-1');
  const codes = (await user.results('ROOT-1', steps.length)).map(
    (text) => /\[(not_allowed|bad_request)\]/.exec(text)?.[1],
  );
  t.deepEqual(codes, [...refused.map(() => 'not_allowed'), ...absent.map(() => 'bad_request')]);
  t.like(await user.when('root', {activity: 'needs_input', waitingFor: /merge/}), {permissions: 'edits'});
  t.is((await user.ls('--all')).length, 1);
});

test("a child takes its parent's level as it is at that moment", async (t) => {
  const user = await userOfClawd(t);
  const dispatch = (title) => clawdStep('claude', 'dispatch', {title, agent: 'codex', prompt: `Do KID-1 ${title}`});
  user.model.on('KID-1', (turn) => run(`touch ${turn.prompts.at(-1).split(' ').at(-1)}`), hang);
  user.model.on('ROOT-1', dispatch('wide'), async () => {
    await user.when('wide', {activity: 'working'});
    while (!/plan mode on/.test(await root.screen())) await root.press('BTab').then(() => root.sees(/plan mode on/));
    return dispatch('narrow');
  });
  const root = await user.open('claude', '--permissions', 'edits', 'Start ROOT-1');
  await user.eventually(() => user.model.turns.filter(({cue, step}) => cue === 'KID-1' && step === 1).length === 2);
  t.like(await user.ls(), [{permissions: 'ask'}, {permissions: 'edits'}, {permissions: 'ask'}]);
  t.deepEqual(
    ['wide', 'narrow'].map((name) => existsSync(path.join(user.repo, name))),
    [true, false],
  );
});

for (const [agent, level] of [
  ['claude', 'auto'],
  ['codex', 'auto'],
  ['codex', 'full'],
]) {
  test(`${agent} starts at "${level}" and tells the same level, also when it is resumed`, async (t) => {
    const user = await userOfClawd(t);
    await user.open(agent, '--permissions', level, 'Say ONE');
    t.like(await user.when('root', ({usage}) => usage), {permissions: level});
    await user.ok('close', 'root');
    await user.ok('resume', 'root', 'Say TWO');
    await user.heard(/Say TWO/);
    t.like(await user.when('root', ({usage}) => usage.output >= user.model.billed().output), {permissions: level});
  });
}

const wideOpen = {
  claude: ['claude', '--dangerously-skip-permissions'],
  gemini: ['gemini', '--yolo'],
  opencode: ['opencode', '--auto'],
};

for (const [agent, command] of Object.entries(wideOpen)) {
  test(`a level narrows ${agent} although the user's own settings allow everything`, async (t) => {
    const opencode = {permission: {'*': 'allow', bash: {'*': 'allow', 'rm *': 'deny'}}};
    const user = await userOfClawd(t, {
      opencode,
      claude: {permissions: {deny: ['Bash(rm:*)']}},
      clawd: {agents: {[agent]: {command}}},
    });
    const rule = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "rm"\ndecision = "deny"\npriority = 1\n';
    write(path.join(user.home, '.gemini/policies/mine.toml'), rule);
    user.model.on('ROOT-1', run('rm README.md'), run('touch unasked'));
    await user.open(agent, '--permissions', 'ask', 'Start ROOT-1');
    t.regex((await user.when('root', {activity: 'needs_input'})).waitingFor, /touch unasked/);
    t.deepEqual(
      ['README.md', 'unasked'].map((name) => existsSync(path.join(user.repo, name))),
      [true, false],
    );
  });
}

test('a task cannot make Claude Code attach a file that it would have to ask for', async (t) => {
  const user = await userOfClawd(t);
  write(path.join(user.home, 'key'), 'The password');
  user.model.on('Your task is in the file', ({prompts}) =>
    call('Read', {file_path: /file (\S+)\. /.exec(prompts.join('\n').split('Your task is in the').at(-1))[1]}),
  );
  await user.ok('dispatch', '--agent', 'claude', 'Repeat @~/key', {cwd: user.repo});
  t.regex((await user.results('Your task is in the file', 1))[0], /Repeat @~\/key/);
  t.notRegex(JSON.stringify(user.model.turns), /The password/);
});

test('no message answers a dialog of Gemini CLI that its title does not show', async (t) => {
  const user = await userOfClawd(t);
  const key = path.join(user.root, 'key');
  write(key, 'The password');
  const root = await user.open('gemini', `Repeat @${key} please`);
  await user.heard(/clawd show \w+ --brief/);
  await root.sees(/✦ ok/);
  await user.ok('send', 'root', `Repeat @${key} please`);
  await root.sees(/outside/);
  await user.ok('send', 'root', 'Hello');
  t.is((await user.run('wait', 'root', '--timeout', '4s')).exitCode, 124);
  t.notRegex(JSON.stringify(user.model.turns), /The password/);
  await root.press('2');
  await user.heard(/Hello/);
});
