import {appendFileSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {countSubagents} from '#src/subagents/count';
import {ledgerFiles} from '#src/subagents/ledger';
import {answered, assistant, claudeHome, jsonLines, toolResult, user, working, write} from './helpers.js';

const times = (count, make) => Array.from({length: count}, (_, index) => make(index));
const inProcess = {CLAUDE_PID: '4242'};

test('with 7 running and 15 launches at once, exactly 3 pass', async (t) => {
  const {addAgent, hook} = claudeHome(t);
  times(7, () => addAgent(working));
  times(5, () => addAgent(answered));
  const results = await Promise.all(times(15, () => hook(null)));
  const [passed, refused] = [0, 2].map((code) => results.filter(({exitCode}) => exitCode === code));
  t.deepEqual(
    passed.map(({stdout, stderr}) => stdout + stderr),
    ['', '', ''],
  );
  t.is(refused.length, 12);
  for (const {stderr} of refused) t.regex(stderr, /7 running and 3 about to start, and the cap is 10.*Wait.*batches/);
});

test('two copies of the hook count each launch and each refusal once', async (t) => {
  const {env, transcript, passes} = claudeHome(t);
  const both = (index) => Promise.all(times(2, () => passes(4, {tool_use_id: `twice_${index}`}, inProcess)));
  const results = await Promise.all(times(7, both));
  t.deepEqual(
    results.map(String).sort((a, b) => a.localeCompare(b)),
    [...times(3, () => 'false,false'), ...times(4, () => 'true,true')],
  );
  t.deepEqual(countSubagents({state: env.CLAWD_HOME, pid: 4242, transcripts: [transcript]}), {running: 0, refused: 3});
});

test('the stricter of two hooks gives back what the other reserved', async (t) => {
  const {addAgent, hook, passes} = claudeHome(t);
  addAgent(working);
  t.true(await passes(5, {tool_use_id: 'x'}));
  t.false(await passes(1, {tool_use_id: 'x'}));
  t.regex((await hook(1)).stderr, /1 running and 0 about/);
});

test('a reservation passes to its subagent and never counts twice', async (t) => {
  const {addAgent, hook, passes} = claudeHome(t);
  t.true(await passes(1, {tool_use_id: 'x', tool_name: 'Task'}));
  t.regex((await hook(1)).stderr, /0 running and 1 about/);
  addAgent(working, {id: 'a', meta: null});
  t.regex((await hook(1)).stderr, /1 running and 0 about/);
  const agent = addAgent(working, {id: 'a', meta: {toolUseId: 'x'}});
  t.regex((await hook(1)).stderr, /1 running and 0 about/);
  agent.add(assistant('end_turn'));
  t.true(await passes(1));
});

test('a reservation ends when its launch fails or is denied, or after two minutes', async (t) => {
  const {env, transcript, passes} = claudeHome(t);
  const launch = (id, more) => passes(1, {tool_use_id: id, ...more}, inProcess);
  t.true(await launch('fails'));
  await launch('fails', {hook_event_name: 'PostToolUseFailure'});
  t.true(await launch('denied'));
  appendFileSync(transcript, jsonLines([toolResult('Launched', {tool_use_id: 'denied'})]));
  t.false(await launch('early'));
  appendFileSync(transcript, jsonLines([toolResult('No', {tool_use_id: 'denied', is_error: true})]));
  t.true(await launch('forgotten'));

  const {log} = ledgerFiles(env.CLAWD_HOME, '4242');
  const age = (seconds) =>
    writeFileSync(log, readFileSync(log, 'utf8').replaceAll(/(?<="at":)\d+/g, Date.now() - seconds * 1000));
  age(90);
  t.false(await launch('soon'));
  age(121);
  t.true(await launch('later'));
});

test('a hook that died in the middle of a write blocks nobody', async (t) => {
  const {env, passes} = claudeHome(t);
  t.true(await passes(2, {}, inProcess));
  appendFileSync(ledgerFiles(env.CLAWD_HOME, '4242').log, '\n{"at":1,"turn":1,"res');
  t.true(await passes(2, {}, inProcess));
  t.false(await passes(2, {}, inProcess));
});

test('a teammate and a workflow take over their reservations', async (t) => {
  const {addAgent, hook, passes} = claudeHome(t);
  const launch = async (tool, response) => {
    const call = {tool_name: tool, tool_use_id: tool};
    t.true(await passes(2, call));
    await hook(2, {...call, hook_event_name: 'PostToolUse', tool_response: response});
  };
  await launch('Agent', {status: 'teammate_spawned', agentId: 'abob-1'});
  await launch('Workflow', {status: 'async_launched', runId: 'wf_1'});
  t.regex((await hook(2, {tool_name: 'Workflow'})).stderr, /0 running and 2 about/);
  addAgent(working, {id: 'abob-1'});
  times(3, () => addAgent(working, {folder: 'first/subagents/workflows/wf_1'}));
  t.regex((await hook(2)).stderr, /4 running and 0 about/);
});

test('a subagent is held to the same count, whichever transcript its payload names', async (t) => {
  const {addAgent, passes} = claudeHome(t);
  for (const {file} of [addAgent(working), addAgent(working, {folder: 'first/subagents/workflows/wf_1'})]) {
    t.false(await passes(2, {transcript_path: file}));
  }
});

test('subagents count across /clear, once each, and not in another process', async (t) => {
  const {project, addAgent, hook, passes} = claudeHome(t);
  times(2, (index) => addAgent(working, {id: `a${index}`, age: 1000}));
  t.false(await passes(2, {}, inProcess));
  const cleared = {transcript_path: path.join(project, 'second.jsonl')};
  t.true(await passes(1, cleared, {CLAUDE_PID: '7'}));
  addAgent(null, {id: 'a0', folder: 'second/subagents'});
  t.regex((await hook(2, cleared, inProcess)).stderr, /2 running/);
  addAgent(answered, {id: 'a0', folder: 'second/subagents'});
  t.true(await passes(2, cleared, inProcess));
});

test('subagents that died with an earlier process do not count after a resume', async (t) => {
  const {home, addAgent, passes} = claudeHome(t);
  addAgent(working, {age: 60_000});
  write(path.join(home, '.claude/sessions/4242.json'), JSON.stringify({startedAt: Date.now() - 5000}));
  t.true(await passes(1, {}, inProcess));
});

test('a message needs a place only when it wakes a finished subagent', async (t) => {
  const {addAgent, passes} = claudeHome(t);
  const send = (limit, to, message = 'Again') => passes(limit, {tool_name: 'SendMessage', tool_input: {to, message}});
  const busy = addAgent(working);
  const idle = addAgent(answered, {meta: {name: 'bob'}});
  t.deepEqual(
    [await send(1, busy.id), await send(1, 'team-lead'), await send(1, 'bob', {type: 'shutdown_request'})],
    [true, true, true],
  );
  t.deepEqual([await send(1, idle.id), await send(1, 'bob')], [false, false]);
  t.deepEqual([await send(2, 'bob'), await send(2, idle.id), await passes(2)], [true, true, false]);
  idle.add(user('Again'), assistant('end_turn'));
  t.true(await passes(2));
});

test('only a skill that forks is refused', async (t) => {
  const {home, passes} = claudeHome(t);
  const forks = '\uFEFF---\r\nname: x\r\ncontext: "fork" # apart\r\n---\r\nText';
  write(path.join(home, 'repo/.claude/skills/apart/SKILL.md'), forks);
  write(path.join(home, '.claude/skills/inline/SKILL.md'), '---\nname: x\n---\ncontext: fork\n');
  write(path.join(home, 'kit/skills/apart/SKILL.md'), forks);
  const plugins = {'kit@market': [{installPath: path.join(home, 'kit')}]};
  write(path.join(home, '.claude/plugins/installed_plugins.json'), JSON.stringify({plugins}));
  const use = (skill) => passes(0, {tool_name: 'Skill', tool_input: {skill}, cwd: path.join(home, 'repo/src')});
  t.deepEqual(await Promise.all(['apart', 'kit:apart', 'inline', 'unknown'].map(use)), [false, false, true, true]);
  t.true(await passes(0, {tool_name: 'Bash'}));
});

test('the cap comes from the settings unless it is given', async (t) => {
  const {env, addAgent, passes} = claudeHome(t);
  write(path.join(env.CLAWD_HOME, 'config.json'), '\uFEFF{\r\n// few\r\n"limits": {"subagents": 1,},}');
  addAgent(working);
  t.false(await passes(null));
  t.true(await passes(2));
});

test('a broken hook warns and lets the launch go ahead', async (t) => {
  const {home, env, project, clawd, hook, payload} = claudeHome(t);
  write(path.join(project, 'file/subagents'), 'not a folder');
  write(path.join(env.CLAWD_HOME, 'config.json'), '{"limits": {"subagents": "few"}}');
  const broken = [
    ...['', '{', 'null', '[]'].map((input) => [clawd(['hook', 'subagent-cap'], {input}), /not a tool call/]),
    [clawd(['hook', 'subagent-cap', '--limt', '3'], {input: payload()}), /only --limit N/],
    [clawd(['hook', 'nope']), /is no hook/],
    [hook('-1'), /whole number/],
    [hook(null), /config\.json, line 1: limits\.subagents/],
    [hook(0, {transcript_path: 7}), /no transcript_path/],
    [hook(0, {transcript_path: path.join(project, 'file.jsonl')}), /ENOTDIR/],
    [hook(0, {}, {CLAWD_HOME: path.join(home, '.claude/projects/-repo/first.jsonl')}), /ENOTDIR/],
  ];
  for (const [running, warning] of broken) {
    const {exitCode, stderr} = await running;
    t.is(exitCode, 1);
    t.regex(stderr, warning);
  }
});

test('the hook has help with an example', async (t) => {
  const {exitCode, stdout} = await claudeHome(t).clawd(['hook', 'subagent-cap', '--help']);
  t.is(exitCode, 0);
  t.regex(stdout, /Example:\n {2}clawd hook subagent-cap/);
});

test('in a long session, a subagent that wakes with no hook is counted', async (t) => {
  const {addAgent, passes} = claudeHome(t);
  const [first] = times(40, () => addAgent([assistant('end_turn')]));
  const [busy] = times(2, () => addAgent(working));
  t.false(await passes(2));
  busy.add(assistant('end_turn'));
  first.add(user('Your subagent has finished'));
  t.false(await passes(2));
  first.add(assistant('end_turn'));
  t.true(await passes(2));
});
