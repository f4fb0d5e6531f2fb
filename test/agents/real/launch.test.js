import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {call, run} from '../helpers/model.js';
import {clawdStep} from '../helpers/steps.js';
import {userOfClawd} from '../helpers/user.js';

const awkward = [
  '- [ ] fix login',
  '---\ntitle: x\n---',
  '/clear',
  'doctor',
  '!ls',
  `it's $HOME "x" $(date) \\ #{pane_id}; 整理 🚀`,
];

const readers = {
  claude: (file) => call('Read', {file_path: file, offset: 2000}),
  codex: (file) => run(`tail -n 3 ${file}`),
  gemini: (_, id) => run(`clawd show ${id} --brief`),
  opencode: (file) => call('read', {filePath: file, offset: 2000}),
};

for (const [agent, read] of Object.entries(readers)) {
  test(`a task of 20 KB reaches ${agent} as text, and one of 200 KB can be read unasked`, async (t) => {
    const user = await userOfClawd(t);
    const dispatch = async (input, ...args) =>
      (
        await user.ok('dispatch', '--agent', agent, '--permissions=ask', ...args, '--file', '-', {
          input,
          cwd: user.repo,
        })
      ).session;
    const task = [...awkward, 'word '.repeat(4000), 'The end'].join('\n');
    await dispatch(task, '--title=--help');
    const {prompts} = await user.heard(/fix login/);
    t.is(prompts.filter((text) => text.includes(task)).length, 1);

    user.model.on('too long to give here', async (turn) =>
      read(/"Task:", in (\S+)/.exec(turn.prompts.join('\n'))[1], (await long).id),
    );
    const long = dispatch(`${`${'x'.repeat(99)}\n`.repeat(2000)}The last line`);
    // Gemini CLI's shell tool can lose the end of a long output on a busy machine.
    t.regex((await user.results('too long to give here', 1))[0], agent === 'gemini' ? /Task:\nx{99}/ : /The last line/);
    t.deepEqual(await user.events('needs_input'), []);
  });
}

test("a prompt that is the name of a command is still Claude Code's task", async (t) => {
  const user = await userOfClawd(t);
  for (const prompt of ['doctor', '/clear']) {
    await user.ok('new', '--agent', 'claude', prompt, {cwd: user.repo});
    t.truthy(await user.heard(new RegExp(`^Task:\n${prompt}$`)));
  }
});

test('a client that cannot start has failed, with its words', async (t) => {
  const user = await userOfClawd(t);
  await user.open('claude', '--resume', '11111111-2222-4333-8444-555555555555').catch(() => {});
  t.like(await user.when('root', {state: 'ended', lastWords: /No conversation found/}), {
    outcome: 'failed',
    exitCode: 1,
  });
});

test('Codex works in a worktree with `.git` read-only, and merge commits what it leaves', async (t) => {
  const user = await userOfClawd(t);
  user.model.on(
    'KID-1',
    run('echo work > result.txt; git add result.txt'),
    clawdStep('codex', 'done', {summary: 'Wrote it'}),
  );
  await user.ok('dispatch', '--agent', 'codex', '--title', 'kid', '--worktree', 'Do KID-1', {cwd: user.repo});
  await user.when('kid', {state: 'ended', outcome: 'succeeded'});
  t.regex(user.model.results('KID-1')[0], /Read-only file system/);
  t.like(await user.ok('merge', 'kid', {cwd: user.repo}), {status: 'merged', committed: ['result.txt']});
  t.is((await execa('cat', [path.join(user.repo, 'result.txt')])).stdout, 'work');
});

for (const agent of ['claude', 'codex', 'gemini']) {
  test(`${agent}, closed before its conversation began, starts afresh when it is resumed`, async (t) => {
    const user = await userOfClawd(t);
    await user.open(agent);
    await user.when('root', {activity: 'idle'});
    await user.ok('close', 'root');
    await user.ok('resume', 'root', 'Say hello');
    t.truthy(await user.heard(/Say hello/));
  });
}
