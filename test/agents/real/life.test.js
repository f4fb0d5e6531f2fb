import {existsSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {write} from '../helpers/homes.js';
import {call, hang, run} from '../helpers/model.js';
import {askingStep, clawdStep, gate} from '../helpers/steps.js';
import {userOfClawd} from '../helpers/user.js';

const dispatchKid = (agent, args) => clawdStep(agent, 'dispatch', {title: 'kid', prompt: 'Do KID-1', ...args});
const done = (summary, agent = 'claude') => clawdStep(agent, 'done', {summary});
const count = (turn, pattern) => turn.prompts.filter((text) => pattern.test(text)).length;

// Claude Code refuses to run with no prompts as root, unless it is told that it is in a container.
const unprompted = [{claude: {skipDangerousModePermissionPrompt: true}}, {IS_SANDBOX: '1'}];

for (const [agent, level] of [
  ['claude', 'ask'],
  ['claude', 'full'],
  ['codex', 'edits'],
  ['opencode', 'ask'],
]) {
  test(`an idle ${agent} at "${level}" is woken once when its child ends, and its draft is left alone`, async (t) => {
    const user = await userOfClawd(t, ...unprompted);
    const report = gate(done('The answer is 42'));
    // A change of folder makes Claude Code set up its file watches again.
    write(path.join(user.repo, 'sub/file'), '');
    const move = agent === 'claude' ? [run('cd sub')] : [];
    user.model.on('ROOT-1', ...move, dispatchKid(agent, {agent: 'claude'}), 'I will hear of it.');
    user.model.on('KID-1', report);
    user.model.on('has ended (succeeded)', clawdStep(agent, 'wait'), 'Got it.');
    const root = await user.open(agent, '--permissions', level, 'Start ROOT-1');
    await root.sees(/I will hear of it/);
    await user.when('root', {activity: 'idle'});
    await root.paste('half a thought');
    report.open();

    t.regex((await user.results('has ended (succeeded)', 1))[0], /The answer is 42/);
    await root.sees(/Got it[^]*half a thought/);
    t.is(count(user.model.turns.at(-1), /has ended \(succeeded\)/), 1);
    t.is(count(user.model.turns.at(-1), /half a thought/), 0);
    t.deepEqual(await user.events('needs_input'), []);
  });
}

for (const agent of ['claude', 'codex', 'gemini']) {
  test(`a message for ${agent} is held at a permission dialog, and then arrives once, as text`, async (t) => {
    const user = await userOfClawd(t);
    user.model.on('ROOT-1', askingStep(agent, 'touch approved'));
    const root = await user.open(agent, 'Start ROOT-1');
    await user.when('root', {activity: 'needs_input'});
    const texts = ['1', '!touch ran', '/clear', 'see @README', 'ends with \\'];
    for (const text of texts) await user.ok('send', 'root', text);
    // A client that has a channel takes them now, and keeps them until the dialog is over.
    await user.when('root', {activity: 'needs_input', undelivered: agent === 'gemini' ? texts.length : 0});
    await root.sees(/Yes|Allow/);
    t.false(existsSync(path.join(user.repo, 'approved')));
    t.is(user.model.turns.length, 1);

    await root.press('Enter');
    const said = () => JSON.stringify(user.model.turns.at(-1).body).split('Message from the person: ').slice(1);
    await user.eventually(() => said().length >= texts.length);
    t.deepEqual(
      said().map((part, index) => part.slice(0, texts[index]?.length)),
      texts,
    );
    t.true(existsSync(path.join(user.repo, 'approved')));
    t.false(existsSync(path.join(user.repo, 'ran')));
  });
}

test('a handoff gives a fresh Claude Code the document, the level and the live child', async (t) => {
  const user = await userOfClawd(t);
  const report = gate(done('The answer is 42'));
  write(path.join(user.repo, 'handoff.md'), '# Goal\nFinish NEXT-1\n');
  user.model.on(
    'ROOT-1',
    dispatchKid('claude'),
    run('clawd handoff --title next --file handoff.md'),
    dispatchKid('claude'),
  );
  user.model.on('KID-1', report);
  user.model.on('NEXT-1', run('clawd wait'));
  await user.open('claude', '--permissions', 'edits', 'Start ROOT-1');
  const old = await user.when('root', {state: 'ended'});
  t.regex(user.model.results('ROOT-1')[2], /not_allowed/);
  report.open();
  t.regex((await user.results('NEXT-1', 1))[0], /The answer is 42/);
  t.like(await user.show('next'), {id: old.handedTo, parent: null, permissions: 'edits', cwd: user.repo});
  t.is(count(user.model.turns.at(-1), /ROOT-1/), 0);
});

for (const agent of ['claude', 'codex']) {
  test(`${agent}, idle with no result, is reminded once, and then its parent gets its last words`, async (t) => {
    const user = await userOfClawd(t);
    user.model.on('ROOT-1', dispatchKid('claude', {agent}), run('clawd wait'));
    user.model.on('KID-1', 'I think that is all.');
    user.model.on('Your turn ended with no result', 'I would rather not.');
    await user.open('claude', 'Start ROOT-1');
    t.regex((await user.results('ROOT-1', 2))[1], /code 3[^]*stalled[^]*I would rather not/);
    t.like(await user.show('kid'), {state: 'running', stalled: true});
    t.is(user.model.turns.filter(({cue}) => cue === 'Your turn ended with no result').length, 1);
  });
}

test('a child that waits for its own background command has not stalled', async (t) => {
  const user = await userOfClawd(t, {claude: {permissions: {allow: ['Bash']}}});
  user.model.on('KID-1', run('until [ -e finish ]; do sleep 0.1; done', {run_in_background: true}), 'Waiting.');
  user.model.on('Your turn ended with no result', 'Still waiting.');
  user.model.on('<task-notification>', done('It finished'));
  await user.ok('dispatch', '--agent', 'claude', '--title', 'kid', 'Do KID-1', {cwd: user.repo});
  await user.heard(/Your turn ended with no result/);
  t.is((await user.run('wait', 'kid', '--timeout', '3s')).exitCode, 124);
  write(path.join(user.repo, 'finish'), '');
  t.like(await user.when('kid', {state: 'ended'}), {outcome: 'succeeded'});
});

for (const agent of ['claude', 'codex', 'gemini', 'opencode']) {
  test(`a pause interrupts ${agent}, and it carries on when the pause is lifted`, async (t) => {
    const user = await userOfClawd(t);
    user.model.on('ROOT-1', hang);
    user.model.on('The pause that interrupted you is over', clawdStep(agent, 'show', {id: 'root', brief: true}));
    await user.open(agent, 'Start ROOT-1');
    await user.heard(/ROOT-1/);
    await user.when('root', {activity: 'working'});
    t.like(await user.ok('pause'), {interrupted: 1});
    await user.when('root', {activity: 'idle'});
    t.is(user.model.turns.length, 1);
    await user.ok('unpause');
    t.regex((await user.results('The pause that interrupted you is over', 1))[0], /Start ROOT-1/);
  });
}

test('a new supervisor follows Claude Code and Codex where the old one left off', async (t) => {
  const user = await userOfClawd(t);
  const reply = gate('Thinking done.');
  user.model.on('ROOT-1', dispatchKid('claude', {agent: 'codex'}), run('clawd wait'));
  user.model.on('KID-1', reply);
  user.model.on('Your turn ended with no result', done('The answer is 42', 'codex'));
  await user.open('claude', 'Start ROOT-1');
  await user.heard(/Do KID-1/);
  await user.killOwner();
  await user.when('kid', {activity: 'working'});
  reply.open();
  t.regex((await user.results('ROOT-1', 2))[1], /The answer is 42/);
  await user.when('root', {activity: 'idle'});
});

test("the end of a child's subagent, and of another child in the same folder, changes nothing for it", async (t) => {
  const user = await userOfClawd(t);
  user.model.on('KID-1', call('Agent', {description: 'help', prompt: 'Do SUB-1'}), hang);
  user.model.on('KID-2', done('Finished'));
  user.model.on('SUB-1', 'Helped.');
  await user.ok('dispatch', '--agent', 'claude', '--title', 'one', 'Do KID-1', {cwd: user.repo});
  await user.heard(/^Do SUB-1/m);
  await user.ok('dispatch', '--agent', 'claude', '--title', 'two', '--wait', 'Do KID-2', {cwd: user.repo});
  t.like(await user.when('one', ({subagents}) => subagents?.running === 0), {activity: 'working', result: null});
});
