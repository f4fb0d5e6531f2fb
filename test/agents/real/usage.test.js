import test from 'ava';
import {call, hang, run} from '../helpers/model.js';
import {clawdStep} from '../helpers/steps.js';
import {userOfClawd} from '../helpers/user.js';

const subagents = {
  claude: (prompt) => call('Agent', {description: 'help', prompt}),
  codex: (message) => call('spawn_agent', {message}, 'multi_agent_v1'),
  gemini: (prompt) => call('invoke_agent', {agent_name: 'generalist', prompt}),
  opencode: (prompt) => call('task', {description: 'help', prompt, subagent_type: 'general'}),
};

for (const [agent, spawn] of Object.entries(subagents)) {
  test(`the tokens of ${agent} and its subagent are what the model billed`, async (t) => {
    const user = await userOfClawd(t);
    const {model} = user;
    const help = agent === 'gemini' ? call('complete_task', {result: 'Helped.'}) : 'Helped.';
    // Codex's subagent works on after the main turn, while the title says "Ready".
    const rested = () => user.eventually(() => replied('ROOT-1', 2)).then(() => user.when('root', {activity: 'idle'}));
    const replied = (...place) => model.turns.some(({cue, step, bill}) => bill && `${cue} ${step}` === place.join(' '));
    // Two calls in one reply, which Claude Code writes down as two lines with the same figures.
    model.on('ROOT-1', [clawdStep(agent, 'whoami'), clawdStep(agent, 'ls')], spawn('Do SUB-1'), 'All done.');
    model.on('SUB-1', ...(agent === 'codex' ? [() => rested().then(() => run('sleep 2')), help] : [help]));
    await user.open(agent, 'Start ROOT-1');
    await user.eventually(() => replied('ROOT-1', 2) && replied('SUB-1', agent === 'codex' ? 1 : 0));
    const {usage} = await user.when(
      'root',
      (now) => now.activity === 'idle' && now.usage?.output === model.billed().output,
    );
    t.deepEqual(usage, {...model.billed(), cost: null});
    t.like(await user.ok('usage'), {trees: [{usage}]});
  });
}

test("Claude Code's own figure for the cost shows once it has ended", async (t) => {
  const user = await userOfClawd(t);
  await user.open('claude', 'Say hello');
  await user.when('root', ({activity, usage}) => activity === 'idle' && usage);
  await user.ok('close', 'root');
  t.true((await user.when('root', ({usage}) => usage.cost !== null)).usage.cost > 0);
});

test('past its budget, a tree is refused, its child is told to report, and its root is interrupted', async (t) => {
  const user = await userOfClawd(t, {clawd: {limits: {tokens: 1000}}});
  const told = () => user.when('kid', {paused: true}).then(() => run('true'));
  user.model.on('ROOT-1', run('clawd dispatch --title kid "Do KID-1"'), hang);
  user.model.on(
    'KID-1',
    ...Array.from({length: 5}, () => run('true')),
    told,
    ...Array.from({length: 50}, () => run('sleep 0.2')),
  );
  user.model.on('The token budget is spent', run('clawd done --left "The rest" "Half of it"'));
  await user.open('claude', 'Start ROOT-1');
  t.like(await user.when('kid', {state: 'ended'}), {result: {summary: 'Half of it'}});
  await user.when('root', {activity: 'idle', paused: true});
  t.is((await user.events('over_budget')).length, 1);
  t.like(await user.json('resume', 'kid', 'Go on'), {error: {code: 'over_budget'}});
});

const spawners = {
  first: ['', subagents.codex],
  second: [
    '[features]\nmulti_agent_v2 = true',
    (message, task_name) => call('spawn_agent', {message, task_name, fork_turns: 'none'}, 'collaboration'),
  ],
};

for (const [kind, [codex, spawn]] of Object.entries(spawners)) {
  test(`Codex's subagents of the ${kind} kind obey limits.subagents`, async (t) => {
    const user = await userOfClawd(t, {codex, clawd: {limits: {subagents: 2}}});
    user.model.on('ROOT-1', ...['a', 'b', 'c'].map((name) => spawn('Do SUB-1', name)), hang);
    user.model.on('SUB-1', hang);
    await user.open('codex', 'Start ROOT-1');
    const results = await user.results('ROOT-1', 3);
    t.deepEqual(
      results.map((text) => /limit/.test(text)),
      [false, false, true],
      results.join('\n'),
    );
  });
}
