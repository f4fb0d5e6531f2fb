import {existsSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {write} from '../helpers/homes.js';
import {apiError, hang} from '../helpers/model.js';
import {askingStep} from '../helpers/steps.js';
import {userOfClawd} from '../helpers/user.js';

const idle = {activity: 'idle'};
const working = {activity: 'working'};

for (const agent of ['claude', 'codex', 'gemini', 'opencode']) {
  test(`the status of ${agent} follows a granted and a denied permission, Esc, and an API error`, async (t) => {
    const user = await userOfClawd(t);
    const {model, repo, when} = user;
    model.on('GRANT', askingStep(agent, 'touch granted; until [ -e finish ]; do sleep 0.1; done'), 'Finished.');
    model.on('DENY', askingStep(agent, 'touch denied'));
    model.on('HANG', hang);
    model.on('FAIL', async () => (await when('root', working)) && apiError);
    const root = await user.open(agent, '--permissions', 'ask', 'Start GRANT');

    await when('root', {activity: 'needs_input', waitingFor: /touch granted/});
    await root.sees(/Yes|Allow/);
    await root.press('Enter');
    t.like(await when('root', working), {waitingFor: null});
    write(path.join(repo, 'finish'), '');
    await when('root', idle);
    t.true(existsSync(path.join(repo, 'granted')));

    await root.say('Now DENY it');
    await when('root', {activity: 'needs_input', waitingFor: /touch denied/});
    await root.sees(/Yes|Allow/);
    await root.press('Escape');
    await when('root', idle);
    t.false(existsSync(path.join(repo, 'denied')));

    await root.say('Now FAIL please');
    await root.sees(/Scripted failure/);
    await when('root', idle);

    await root.say('Now HANG please');
    await user.heard(/HANG/);
    await when('root', working);
    await root.press('Escape');
    if (agent === 'opencode') await root.sees(/again to interrupt/).then(() => root.press('Escape'));
    await when('root', idle);
  });
}

for (const agent of ['claude', 'codex']) {
  test(`after /clear, ${agent} is still followed, in its new conversation`, async (t) => {
    const user = await userOfClawd(t);
    user.model.on('HANG', hang);
    const root = await user.open(agent, 'Say hello');
    const before = await user.when('root', ({activity, usage}) => activity === 'idle' && usage);
    await root.say('/clear');
    await user.eventually(async () => !(await root.screen()).includes('Say hello'));
    await user.when('root', idle);
    await root.say('Now HANG please');
    const after = await user.when(
      'root',
      (now) => now.activity === 'working' && now.conversation !== before.conversation,
    );
    t.deepEqual(after.usage.output, before.usage.output);
  });
}

for (const agent of ['claude', 'codex', 'gemini']) {
  test(`${agent} needs the person at a trust dialog, which no message answers`, async (t) => {
    const user = await userOfClawd(t);
    const elsewhere = path.join(user.root, 'elsewhere');
    await execa('git', ['init', elsewhere]);
    const root = await user.open(agent, '--cwd', elsewhere, 'Start the task');
    await root.sees(/[Tt]rust/);
    await user.ok('send', 'root', 'Hello');
    t.not((await user.when('root', {activity: 'needs_input', waitingFor: /trust/})).undelivered, 0);
    t.regex(await root.screen(), /[Tt]rust/);
    if (agent === 'claude') await root.press('Down').then(() => root.sees(/❯ Yes/));
    await root.press('Enter');
    await user.heard(/Message from the person: Hello/);
    await user.heard(/Start the task/);
  });
}

test('Claude Code is followed with its hooks turned off, and behind a wrapper script', async (t) => {
  const command = ['sh', '-c', 'claude "$@"; true', 'wrapper'];
  const user = await userOfClawd(t, {claude: {disableAllHooks: true}, clawd: {agents: {claude: {command}}}});
  user.model.on('ASK', askingStep('claude', 'touch asked'));
  await user.open('claude', 'Start ASK');
  const {usage} = await user.when('root', ({activity, usage}) => activity === 'needs_input' && usage);
  t.is(usage.output, user.model.billed().output);
});
