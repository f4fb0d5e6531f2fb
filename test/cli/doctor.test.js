import {existsSync, renameSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {instance} from '../helpers/instance.js';
import {write} from '../subagents/helpers.js';

const examine = async (clawd) => {
  const {checks, exitCode} = await clawd.json('doctor');
  return {exitCode, ...Object.fromEntries(checks.map((check) => [check.name, check]))};
};

const standIn = (clawd, name, version) =>
  writeFileSync(path.join(clawd.bin, name), `#!/bin/sh\necho '${version}'\n`, {mode: 0o755});

test('a working installation passes, and an old agent is a warning', async (t) => {
  const clawd = await instance(t);
  standIn(clawd, 'claude', '2.1.9 (Claude Code)');
  for (const name of ['codex', 'gemini', 'opencode']) standIn(clawd, name, 'cli 99.0.0');
  const ok = {status: 'ok'};
  const checks = await examine(clawd);
  t.like(checks, {exitCode: 0, node: ok, tmux: ok, settings: ok, socket: ok, codex: ok, puppet: ok});
  t.like(checks.claude, {status: 'warning', fix: 'npm install -g @anthropic-ai/claude-code'});
});

test('each problem is named with its fix', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  clawd.configure('{\n"limits": {"childern": 3}}');
  standIn(clawd, 'tmux', 'tmux 2.9');
  const hooks = {PreToolUse: [{hooks: [{command: "'/gone away/node' /gone/clawd hook subagent-cap"}]}]};
  write(path.join(clawd.env.HOME, '.claude/settings.json'), JSON.stringify({hooks}));
  const {exitCode, stdout} = await clawd.run('doctor', {env: {PATH: clawd.bin}});
  t.is(exitCode, 1);
  t.regex(stdout, /✗ +tmux .*is 2\.9\. Install it/);
  t.regex(stdout, /✗ +settings .*line 2: .*Did you mean children/);
  t.regex(stdout, /! +git .*\n +Fix: Install git/);
  t.regex(stdout, /\/gone away\/node, which has gone\n +Fix: clawd subagents install/);
  t.regex(stdout, /- +socket .*not running/);
  t.regex(stdout, /! +agents +none is installed/);
});

test('a supervisor that does not answer is a problem', async (t) => {
  const clawd = await instance(t);
  const hidden = `${clawd.paths.socket}.hidden`;
  renameSync(clawd.paths.socket, hidden);
  t.teardown(() => existsSync(clawd.paths.socket) || renameSync(hidden, clawd.paths.socket));
  t.like(await examine(clawd), {exitCode: 1, socket: {status: 'problem'}});
});
