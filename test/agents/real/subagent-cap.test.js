import {existsSync, readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {countSubagents} from '#src/subagents/count';
import {capHooks} from '#src/subagents/wiring';
import {binary} from '../../subagents/helpers.js';
import {write} from '../helpers/homes.js';
import {call, hang} from '../helpers/model.js';
import {scratch} from '../helpers/scratch.js';
import {openTerminal, until} from '../helpers/terminal.js';
import {userOfClawd} from '../helpers/user.js';

const agent = (prompt, more) => call('Agent', {description: 'job', prompt, subagent_type: 'general-purpose', ...more});
const agents = (count, prompt) => Array.from({length: count}, () => agent(prompt));
const refusals = (results) => results.filter((text) => text.includes('Subagent cap reached')).length;

/** Claude Code with the hook alone, and none of its own limits. */
const claudeWithCap = async (t, limit, settings = {}) => {
  const user = await scratch(t, {claude: {hooks: capHooks(binary, limit), ...settings}});
  const {model, env} = user;
  const open = async (...flags) => {
    const terminal = await openTerminal(t, user, ['claude', ...flags, '--', 'Do @first']);
    return {
      ...terminal,
      count: () => countSubagents({state: env.CLAWD_HOME, pid: terminal.pid, transcripts: []}),
      results: (cue, count) => until(() => model.results(cue).length >= count && model.results(cue), terminal.screen),
    };
  };
  const started = (cue) => model.turns.filter((turn) => turn.cue === cue && turn.step === 0).length;
  return {...user, open, started};
};

/** A step that waits until the test gives it. */
const held = () => {
  const waiting = [];
  return {waiting, step: () => new Promise((resolve) => waiting.push(resolve))};
};

test('15 launches start 10, a subagent at the cap starts none, and 8 places come back at once', async (t) => {
  const {model, open, started} = await claudeWithCap(t);
  const workers = held();
  model.on('@first', agents(15, '@work'), 'Asked for 15.');
  model.on('@work', workers.step, hang);
  model.on('@second', agents(9, '@more'), 'Asked for 9.');
  model.on('@nested', hang);
  model.on('@more', hang);
  const claude = await open();

  t.is(refusals(await claude.results('@first', 15)), 5);
  await until(() => workers.waiting.length === 10, claude.screen);
  t.deepEqual(claude.count(), {running: 10, refused: 5});

  workers.waiting.pop()(agents(6, '@nested'));
  t.is(refusals(await claude.results('@work', 6)), 6);

  for (const finish of workers.waiting.splice(0, 8)) finish('Finished.');
  await until(() => claude.count().running === 2, claude.screen);
  await claude.say('Do @second');
  t.is(refusals(await claude.results('@second', 9)), 1);
  await until(() => started('@more') === 8, claude.screen);
  t.deepEqual([started('@work'), started('@nested')], [10, 0]);
  t.deepEqual(claude.count(), {running: 10, refused: 12});
});

test('a session with the hook twice counts each launch once, also after /clear', async (t) => {
  const {model, open, started} = await claudeWithCap(t, 3);
  model.on('@first', agents(5, '@work'), 'Asked for 5.');
  model.on('@second', agent(`@work ${'with a long prompt '.repeat(30_000)}`), 'Asked again.');
  model.on('@work', hang);
  const claude = await open('--settings', JSON.stringify({hooks: capHooks([process.execPath, binary], 3)}));
  t.is(refusals(await claude.results('@first', 5)), 2);
  await claude.sees(/Asked for 5/);
  await claude.say('/clear');
  await until(async () => !(await claude.screen()).includes('Asked for 5'), claude.screen);
  await claude.say('Do @second');
  t.regex((await claude.results('@second', 1))[0], /3 running and 0 about to start/);
  t.is(started('@work'), 3);
  t.deepEqual(claude.count(), {running: 3, refused: 3});
});

test('teammates count, and a resume, a forked skill and a workflow are refused at the cap', async (t) => {
  const {model, repo, open} = await claudeWithCap(t, 1, {
    env: {CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1'},
    permissions: {allow: ['Skill', 'Workflow']},
  });
  write(path.join(repo, '.claude/skills/apart/SKILL.md'), '---\ndescription: Apart\ncontext: fork\n---\n@work');
  const script = "export const meta = {name: 'w', description: 'd'};\nawait agent('@work');";
  const afterQuick = async () => {
    await until(() => model.turns.some(({cue}) => cue === '@quick') && claude.count().running === 0);
    return agent('@work', {name: 'alice'});
  };
  const others = ({results}) => [
    call('SendMessage', {to: /agentId: (\w+)/.exec(results[1])[1], summary: 'more', message: 'More'}),
    call('Skill', {skill: 'apart'}),
    call('Workflow', {script}),
  ];
  model.on('@first', agent('@work', {subagent_type: 'unknown'}), agent('@quick'), afterQuick, others, 'Tried all.');
  model.on('@quick', 'Finished.');
  model.on('@work', hang);
  const claude = await open();
  const results = await claude.results('@first', 6);
  t.deepEqual(
    results.map((text) => refusals([text])),
    [0, 0, 0, 1, 1, 1],
    results.join('\n'),
  );
});

test('a launch that another hook denies gives its place back', async (t) => {
  const hooks = capHooks(binary, 1);
  hooks.PreToolUse.push({matcher: 'Agent', hooks: [{type: 'command', command: '! grep -q @denied || exit 2'}]});
  const {model, env, open, started} = await claudeWithCap(t, 1, {hooks});
  const projects = path.join(env.CLAUDE_CONFIG_DIR, 'projects');
  const transcripts = () =>
    (existsSync(projects) ? readdirSync(projects, {recursive: true}) : []).filter((name) => name.endsWith('.jsonl'));
  // The client writes its transcript a moment late, and the scripted model answers at once.
  const afterTheDenial = async () => {
    await until(() =>
      transcripts().some((name) => readFileSync(path.join(projects, name), 'utf8').includes('"is_error":true')),
    );
    return agent('@work');
  };
  model.on('@first', agent('@denied'), afterTheDenial, 'Tried twice.');
  model.on('@work', hang);
  const claude = await open();
  t.is(refusals(await claude.results('@first', 2)), 0);
  await until(() => started('@work') === 1, claude.screen);
});

test('with clawd missing, the launch goes ahead and the user sees why', async (t) => {
  const {model, open, started} = await claudeWithCap(t, 0, {hooks: capHooks('/nowhere/clawd', 0)});
  model.on('@first', agent('@work'), 'Launched.');
  model.on('@work', hang);
  const claude = await open();
  t.truthy(await claude.sees(/nowhere\/clawd.*(not found|No such file)/));
  await until(() => started('@work') === 1, claude.screen);
});

test('a session that clawd launches has the cap, and ls shows its count and refusals', async (t) => {
  const user = await userOfClawd(t, {clawd: {limits: {subagents: 2}}});
  await user.ok('subagents', 'install');
  user.model.on('@first', agents(5, '@work'), 'Asked for 5.');
  user.model.on('@work', hang);
  await user.open('claude', 'Do @first');
  t.is(refusals(await user.results('@first', 5)), 3);
  await user.when('root', ({subagents}) => subagents?.running === 2 && subagents.refused === 3);
  t.regex((await user.run('ls')).stdout, /2 subagents.*3 subagents refused/);
  t.regex((await user.run('subagents', 'status')).stdout, /2 running, 0 about to start, cap 2, 3 refused/);
  t.like(await user.ok('subagents', 'report'), {sessions: [{launches: 2}]});
});
