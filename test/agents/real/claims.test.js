import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {commit, git} from '../../git/helpers.js';
import {call, run} from '../helpers/model.js';
import {clawdStep} from '../helpers/steps.js';
import {userOfClawd} from '../helpers/user.js';

test("Claude Code is refused an edit outside its claim and in another's, and its shell is found out", async (t) => {
  const user = await userOfClawd(t, {claude: {permissions: {allow: ['Bash(touch:*)']}}});
  const {model, repo} = user;
  const files = ['mine/a.txt', 'outside.txt', 'theirs/b.txt'].map((file) => path.join(repo, file));
  const writes = files.map((file) => call('Write', {file_path: file, content: 'text\n'}));
  model.on('KID-1', ...writes, run('touch by-shell.txt'), run('clawd done Finished'));
  await user.ok('new', '--title', 'holder', '--claim', 'theirs', '--exec', '--', 'sleep', '600', {cwd: repo});
  const task = ['--agent', 'claude', '--permissions', 'edits', '--title', 'kid', '--claim', 'mine', 'Do KID-1'];
  await user.ok('dispatch', ...task, {cwd: repo});

  const [, outside, theirs] = await user.results('KID-1', 3);
  t.regex(outside, /outside\.txt is outside this session's claim \(.*\/mine\)/);
  t.regex(theirs, /b\.txt is claimed by clawd session \w+ \("holder"\)/);
  t.deepEqual(
    files.map((file) => existsSync(file)),
    [true, false, false],
  );
  t.like(await user.when('kid', {state: 'ended'}), {outcome: 'succeeded', unclaimed: ['by-shell.txt']});
});

for (const agent of ['claude', 'codex']) {
  test(`${agent} works in a worktree after a slow set-up, settles a conflict, and is merged`, async (t) => {
    const user = await userOfClawd(t, {
      claude: {permissions: {allow: ['Bash(tee:*)', 'Bash(echo:*)']}},
      clawd: {worktrees: {setup: {'~/../repo': ['sleep', '4']}}},
    });
    const {model, repo} = user;
    const writesAndReports = (text) => [run(`echo ${text} | tee README.md`), clawdStep(agent, 'done', {summary: text})];
    model.on('KID-1', ...writesAndReports('theirs'));
    model.on('Settle the conflicts in README.md', ...writesAndReports('both'));
    await user.ok('dispatch', '--agent', agent, '--permissions', 'edits', '--title', 'kid', '--worktree', 'Do KID-1', {
      cwd: repo,
    });
    t.like(await user.when('kid', {state: 'ended'}), {outcome: 'succeeded', changes: {files: 1}});

    git(repo, 'config', 'include.path', path.join(user.env.HOME, '.gitconfig'));
    commit(repo, {'README.md': 'ours\n'});
    t.like(await user.ok('merge', 'kid', '--resolve'), {status: 'resolving', committed: ['README.md']});
    await user.when('kid', {state: 'ended', run: 2});
    t.like(await user.ok('merge', 'kid'), {status: 'merged'});
    t.is(readFileSync(path.join(repo, 'README.md'), 'utf8'), 'both\n');
    t.deepEqual(await user.events('needs_input'), []);
  });
}
