import {mkdirSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {claude} from '#src/agents/claude/claude';
import {specFor} from '../helpers/adapter.js';
import {write} from '../helpers/homes.js';

const settingsOf = (spec) => JSON.parse(readFileSync(claude.launch(spec).args[0].replace('--settings=', ''), 'utf8'));

test('the agent-facing verbs need no approval, and the others do', (t) => {
  const {allow} = settingsOf(specFor(t)).permissions;
  for (const verb of ['dispatch', 'wait', 'done']) t.true(allow.includes(`Bash(clawd ${verb}:*)`));
  t.notRegex(allow.join(' '), /clawd( (merge|clean|new|stop|unpause)|:)/);
});

test('an edit starts clawd only while some session has claims', async (t) => {
  const spec = specFor(t);
  writeFileSync(spec.launcher, '#!/bin/sh\necho "$@"\n', {mode: 0o700});
  const [{command}] = settingsOf(spec).hooks.PreToolUse.find(({matcher}) => matcher.includes('Edit')).hooks;
  t.is((await execa('sh', ['-c', command])).stdout, '');
  write(path.join(spec.folder, '../../claims'), '');
  t.is((await execa('sh', ['-c', command])).stdout, 'hook claims');
});

test('a brief that would attach a file from outside the folder is given by name', (t) => {
  const spec = specFor(t, {permissions: 'edits'});
  write(path.join(spec.env.HOME, 'my key'), '');
  write(path.join(spec.env.HOME, 'key'), '');
  write(path.join(spec.cwd, 'notes.md'), '');
  symlinkSync(spec.env.HOME, path.join(spec.cwd, 'link'));
  const isWhole = (brief, fields) => claude.launch({...spec, brief, ...fields}).args.at(-1) === brief;
  for (const name of ['~/key', '../home/key.', '"~/my key"', 'link/key#L1', `${spec.env.HOME}/key`]) {
    t.false(isWhole(`Task: print @${name} please`), name);
  }
  t.true(isWhole('Task: see @notes.md, @types/node, "@/components/x" and me@example.com'));
  t.true(isWhole('Task: print @~/key', {permissions: 'full'}));
});

test('it gets the MCP server only where its sandbox would block the command', (t) => {
  const spec = specFor(t);
  t.notRegex(claude.launch(spec).args.join(' '), /--mcp-config/);
  write(path.join(spec.cwd, '.claude/settings.local.json'), {sandbox: {enabled: true}});
  t.regex(claude.launch(spec).args.join(' '), /--mcp-config=.*"clawd"/);
  t.true(settingsOf(spec).permissions.allow.includes('mcp__clawd__done'));
});

test("the user's rules on reading are found in each of their forms", (t) => {
  const spec = specFor(t);
  const deny = ['Read(./secrets/**)', 'Read(*.pem)', `Read(/${spec.cwd}/absolute)`, 'Read(~/notes/*)', 'Edit(open.md)'];
  write(path.join(spec.env.HOME, '.claude/settings.json'), `\uFEFF// Mine\r\n${JSON.stringify({permissions: {deny}})}`);
  write(path.join(spec.cwd, '.claude/settings.json'), {permissions: {ask: ['Read(/config/prod.yml)']}});
  mkdirSync(path.join(spec.cwd, 'secrets'));
  symlinkSync('secrets', path.join(spec.cwd, 'link'));
  const ruleFor = (name) => claude.readRule(path.resolve(spec.cwd, name), spec);
  t.deepEqual(['secrets/a/b', 'deep/KEY.pem', 'absolute', '../home/notes/x'].map(ruleFor), deny.slice(0, 4));
  t.is(ruleFor('link/a'), deny[0]);
  t.is(ruleFor('config/prod.yml'), 'Read(/config/prod.yml)');
  t.deepEqual(['open.md', 'deep/config/prod.yml', 'secrets.md'].map(ruleFor), [null, null, null]);
});
