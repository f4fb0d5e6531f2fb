import {chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {answered, assistant, claudeHome, user, working, write} from './helpers.js';

const read = (file) => readFileSync(file, 'utf8');
const others = {model: 'opus', hooks: {PreToolUse: [{matcher: 'Bash', hooks: [{type: 'command', command: 'mine'}]}]}};

test('installing twice and uninstalling keeps the link, the mode and the other hooks', async (t) => {
  const {home, clawd, payload, env} = claudeHome(t);
  const [link, file] = [path.join(home, '.claude/settings.json'), path.join(home, 'dotfiles/claude.json')];
  const original = `\uFEFF${JSON.stringify(others, null, '\t')}\n`.replaceAll('\n', '\r\n');
  write(file, original);
  chmodSync(file, 0o640);
  symlinkSync(file, link);

  t.regex((await clawd(['subagents', 'install'])).stdout, /^Added/);
  const installed = read(file);
  t.regex((await clawd(['subagents', 'install'])).stdout, /already/);
  t.is(read(file), installed);
  const [mine, ours, ...more] = JSON.parse(installed.slice(1)).hooks.PreToolUse;
  t.deepEqual([mine, more], [others.hooks.PreToolUse[0], []]);

  write(path.join(env.CLAWD_HOME, 'config.json'), '{"limits": {"subagents": 0}}');
  const bare = {env: {...env, PATH: ''}, extendEnv: false, input: payload(), reject: false};
  t.is((await execa('/bin/sh', ['-c', ours.hooks[0].command], bare)).exitCode, 2);

  await clawd(['subagents', 'uninstall']);
  t.is(read(file), original);
  t.true(lstatSync(link).isSymbolicLink());
  t.is(statSync(file).mode & 0o777, 0o640);
});

test('a settings file that is not valid is left alone, with the cause', async (t) => {
  const {home, clawd} = claudeHome(t);
  const file = path.join(home, '.claude/settings.json');
  const cases = [
    {text: '{\n"a": }', cause: /line 2: not valid JSON/},
    {text: '{\n// note\n}', cause: /line 2: plain JSON has no comments/},
    {text: '[]', cause: /must hold an object/},
    {text: '{"hooks": []}', cause: /"hooks" must be an object/},
    {text: Buffer.from('\uFEFF{}', 'utf16le'), cause: /not UTF-8/},
  ];
  for (const {text, cause} of cases) {
    write(file, text);
    for (const action of ['install', 'uninstall']) {
      const {exitCode, stderr} = await clawd(['subagents', action]);
      t.is(exitCode, 2);
      t.regex(stderr, cause);
      t.deepEqual(readFileSync(file), Buffer.from(text));
    }
  }
});

test("a project's entry names no path, and an older entry is replaced", async (t) => {
  const {home, clawd} = claudeHome(t);
  const cwd = path.join(home, 'project');
  const file = path.join(cwd, '.claude/settings.json');
  mkdirSync(cwd);
  await clawd(['subagents', 'uninstall', '--project'], {cwd});
  t.false(existsSync(file));
  write(
    file,
    JSON.stringify({hooks: {PreToolUse: [{hooks: [{command: '/old/clawd hook subagent-cap'}, {command: 'mine'}]}]}}),
  );
  await clawd(['subagents', 'install', '--project'], {cwd});
  const commands = JSON.parse(read(file)).hooks.PreToolUse.flatMap(({hooks}) => hooks.map(({command}) => command));
  t.deepEqual(commands, ['mine', 'clawd hook subagent-cap']);
  t.false(existsSync(path.join(home, '.claude/settings.json')));
});

test('status gives the reason that each subagent counts or not', async (t) => {
  const {addAgent, clawd, hook} = claudeHome(t);
  addAgent(working, {id: 'busy', meta: {description: 'Read \u001B[31mlogs'}});
  addAgent(answered, {id: 'done'});
  addAgent(working, {id: 'quiet', age: 3_600_000});
  await hook(2, {tool_use_id: 'toolu_soon'});
  await hook(2);
  for (const session of [[], ['fir']]) {
    const {stdout} = await clawd(['subagents', 'status', ...session]);
    t.regex(stdout, /1 running, 1 about to start, cap 2, 1 refused/);
    t.regex(stdout, /counts +toolu_soon .*about to start/);
    t.regex(stdout, /counts +busy .*not an ending \(Read logs\)/);
    t.regex(stdout, /- +done .*final answer\n +- +quiet .*nothing for 30 minutes/);
  }
  t.like(await clawd(['subagents', 'status', 'nope']), {exitCode: 1});
});

test('the report finds the peak, the launches over the cap and the lifetimes', async (t) => {
  const {addAgent, clawd} = claudeHome(t);
  const start = Date.now() - 3_600_000;
  const at = (seconds, line) => ({...line, timestamp: new Date(start + seconds * 1000).toISOString()});
  const life = (from, to) => [at(from, user('Go')), at(to, assistant('end_turn'))];
  for (let index = 0; index < 12; index++) addAgent(life(index, index + 20 + index * 10));
  // Idle between its two turns, and so not part of the peak.
  addAgent([...life(-50, -45), ...life(500, 505)]);
  // It lives through a /clear, which joins the two conversations.
  addAgent([at(600, user('Go'))], {id: 'both'});
  addAgent([at(610, assistant('end_turn'))], {id: 'both', folder: 'second/subagents'});
  addAgent(life(620, 630), {folder: 'second/subagents'});
  addAgent(life(-9e5, -9e5 + 5), {folder: 'old/subagents'});
  addAgent('not a transcript\n', {folder: 'old/subagents'});

  const report = async (...args) => JSON.parse((await clawd(['subagents', 'report', '--json', ...args])).stdout);
  t.like(await report(), {
    unreadable: 1,
    sessions: [
      {conversation: 'first', launches: 15, peak: 12, overCap: 2, lifetime: {median: 60, p90: 120}},
      {conversation: 'old', launches: 1, peak: 1, overCap: 0},
    ],
  });
  const recent = await report('--since', '7d', '--limit', '5');
  t.deepEqual(
    recent.sessions.map(({overCap}) => overCap),
    [7],
  );
  const {stdout} = await clawd(['subagents', 'report']);
  t.regex(stdout, /10 ┤ +▄*█+.* ← cap 10/);
  t.regex(stdout, /1 of 2 sessions went over a cap of 10, with 2 launches/);
  t.regex((await clawd(['subagents', 'report', '--since', '7'])).stderr, /Add a unit/);
});
