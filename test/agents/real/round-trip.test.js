import test from 'ava';
import {code, mcp, run} from '../helpers/model.js';
import {clawdStep} from '../helpers/steps.js';
import {userOfClawd} from '../helpers/user.js';

const tokensOf = ({input, output, cacheRead, cacheWrite}) => ({input, output, cacheRead, cacheWrite});

const pairs = [
  ['claude', 'claude'],
  ['claude', 'codex'],
  ['codex', 'claude'],
  ['gemini', 'gemini'],
  ['opencode', 'opencode'],
];

for (const [parent, child] of pairs) {
  test(`${parent} dispatches ${child}, which cannot dispatch, reports, and is resumed, with nobody asked`, async (t) => {
    const user = await userOfClawd(t);
    const {model} = user;
    model.on(
      'ROOT-1',
      clawdStep(parent, 'dispatch', {agent: child, title: 'kid', prompt: 'Do KID-1'}),
      clawdStep(parent, 'wait'),
      clawdStep(parent, 'resume', {id: 'kid', prompt: 'Fix KID-2'}),
      clawdStep(parent, 'wait'),
      'All done.',
    );
    model.on(
      'KID-1',
      clawdStep(child, 'note', {text: 'My plan'}),
      clawdStep(child, 'dispatch', {prompt: 'Go deeper'}),
      clawdStep(child, 'done', {summary: 'The answer is 42', left: 'The question'}),
    );
    model.on('KID-2', clawdStep(child, 'done', {summary: 'Make that 43'}));
    await user.open(parent, 'Start ROOT-1');

    const results = await user.results('ROOT-1', 4);
    t.regex(results[1], /succeeded[^]*My plan[^]*The answer is 42[^]*The question/);
    t.regex(results[3], /Make that 43/);
    t.regex(model.results('KID-1')[1], /depth_exceeded/);
    t.deepEqual(await user.events('needs_input'), []);
    t.deepEqual(await user.events('fault'), []);
    t.like(await user.ls('--all'), [{agent: parent}, {agent: child, depth: 1, outcome: 'succeeded', run: 2}]);

    const told = (cue) => JSON.stringify(model.turns.find((turn) => turn.cue === cue).body);
    t.regex(told('ROOT-1'), /You run under clawd/);
    t.notRegex(told('KID-1'), /You run under clawd/);
    t.regex(told('KID-2'), /Do KID-1/, 'the resumed child has its conversation');

    // The child may be stopped just as a last reply reaches it, so only the root's bill is certain.
    const billed = () => model.billed(({cue}) => cue === 'ROOT-1');
    await user.when('root', {activity: 'idle'});
    const root = await user.when('root', ({usage}) => usage?.output === billed().output);
    t.deepEqual(tokensOf(root.usage), billed());
  });
}

test("a child of Codex has the root's whole environment, and none of its identity", async (t) => {
  const user = await userOfClawd(t, {claude: {permissions: {allow: ['Bash(printenv)']}}}, {MY_TOKEN: 'inherited'});
  user.model.on('ROOT-1', clawdStep('codex', 'dispatch', {agent: 'claude', prompt: 'Do KID-1'}));
  user.model.on('KID-1', run('printenv'));
  await user.open('codex', 'Start ROOT-1');
  const [variables] = await user.results('KID-1', 1);
  t.regex(variables, /^MY_TOKEN=inherited$/m);
  t.notRegex(variables, /^(CODEX_THREAD_ID|CODEX_SANDBOX\w*|CLAWD_TOOL_TIMEOUT|TMUX)=/m);
});

test("a command that Codex's sandbox blocks says so, and names the MCP tool", async (t) => {
  const user = await userOfClawd(t);
  user.model.on('ROOT-1', run('clawd dispatch "A task"'));
  await user.open('codex', 'Start ROOT-1');
  const [output] = await user.results('ROOT-1', 1);
  t.regex(output, /code 69[^]*sandbox[^]*MCP tool "dispatch"/);
});

test("Codex's usual models, which call tools from scripts, make the round trip too", async (t) => {
  const user = await userOfClawd(t);
  const calling = (tool, args) => code(`text(JSON.stringify(await tools.${tool}(${JSON.stringify(args)})))`);
  const model = 'gpt-6.2-sol';
  user.model.on(
    'ROOT-1',
    calling('mcp__clawd__dispatch', {model, prompt: 'Do KID-1'}),
    calling('mcp__clawd__wait', {}),
    calling('exec_command', {cmd: 'touch asked', sandbox_permissions: 'require_escalated', justification: 'A test'}),
  );
  user.model.on('KID-1', calling('mcp__clawd__done', {summary: 'The answer is 42'}));
  await user.open('codex', '--model', model, 'Start ROOT-1');
  t.regex((await user.results('ROOT-1', 2))[1], /The answer is 42/);
  await user.when('root', {activity: 'needs_input', waitingFor: 'touch asked'});
});

test('Claude Code makes the round trip over MCP where its settings turn its sandbox on', async (t) => {
  const user = await userOfClawd(t, {claude: {sandbox: {enabled: true}}});
  user.model.on('ROOT-1', mcp('dispatch', {prompt: 'Do KID-1'}), mcp('wait'));
  user.model.on('KID-1', mcp('done', {summary: 'The answer is 42'}));
  await user.open('claude', 'Start ROOT-1');
  t.regex((await user.results('ROOT-1', 2))[1], /The answer is 42/);
  t.deepEqual(await user.events('needs_input'), []);
});
