import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {createServer} from 'node:net';
import path from 'node:path';
import {text} from 'node:stream/consumers';
import test from 'ava';
import {execa} from 'execa';
import {claude} from '#src/agents/claude/claude';
import {appendLines, specFor, watching} from '../helpers/adapter.js';
import {write} from '../helpers/homes.js';

const session = (t) => {
  const spec = specFor(t);
  const {args} = claude.launch(spec);
  const [, conversation] = args.find((word) => word.startsWith('--session-id=')).split('=');
  const status = (fields, pid = 2 ** 30) =>
    write(path.join(spec.env.HOME, `.claude/sessions/${pid}.json`), {
      pid,
      sessionId: conversation,
      startedAt: Date.now(),
      statusUpdatedAt: Date.now(),
      ...fields,
    });
  const hook = (hook_event_name, fields) =>
    appendLines(path.join(spec.folder, 'signals.jsonl'), {hook_event_name, session_id: conversation, ...fields});
  const {hooks} = JSON.parse(readFileSync(args[0].replace('--settings=', ''), 'utf8'));
  return {spec, status, hook, hooks, ...watching(t, claude, spec)};
};

test('the status follows the status file, and one that makes no sense is unknown', async (t) => {
  const {status, becomes} = session(t);
  status({status: 'busy'});
  await becomes({activity: 'working'});
  status({status: 'shell'});
  await becomes({activity: 'idle', background: true});
  status({status: 'pondering', version: '9.0.0'});
  await becomes({activity: 'unknown'});
});

test('a dialog is reported with what it asks, whichever signal comes first', async (t) => {
  const {status, hook, becomes} = session(t);
  status({status: 'waiting', waitingFor: 'permission prompt'});
  hook('PermissionRequest', {tool_name: 'Bash', tool_input: {command: 'rm -r x'}});
  await becomes({activity: 'needs_input', waitingFor: 'Bash: rm -r x'});
  hook('PermissionRequest', {tool_name: 'AskUserQuestion', tool_input: {questions: [{question: 'Which?'}]}});
  await becomes({waitingFor: 'Which?'});
  status({status: 'waiting', waitingFor: 'dialog open'});
  await becomes({waitingFor: 'dialog open'});
});

test('a refresh gives a dialog and the current mode at once, and ignores those of subagents', (t) => {
  const {status, hook, watcher, state} = session(t);
  hook('UserPromptSubmit', {permission_mode: 'bypassPermissions'});
  hook('PreToolUse', {permission_mode: 'acceptEdits'});
  hook('PreToolUse', {permission_mode: 'bypassPermissions', agent_id: 'a1'});
  hook('StopFailure', {last_assistant_message: 'API Error', agent_id: 'a1'});
  status({status: 'waiting', waitingFor: 'permission prompt'});
  watcher.refresh();
  t.like(state, {permissions: 'edits', activity: 'needs_input', lastWords: undefined});
});

test("a killed process's file and another session's are ignored, and a wrapper's child is found", async (t) => {
  const {status, watcher, state, becomes} = session(t);
  status({status: 'busy', startedAt: 1});
  status({status: 'busy', sessionId: 'another'}, 7);
  watcher.refresh();
  t.is(state.activity, 'unknown');
  status({status: 'idle'}, 8);
  await becomes({activity: 'idle'});
});

test('silence at the start is a dialog, until any signal comes', async (t) => {
  const {hook, becomes} = session(t);
  await becomes({activity: 'needs_input'});
  hook('SessionStart', {source: 'startup'});
  await becomes({activity: 'unknown'});
});

test('a message goes to the inbox, but by a hook where the inbox would raise a dialog', async (t) => {
  const {spec, status, hook, hooks, watcher} = session(t);
  const messagingSocketPath = path.join(spec.env.HOME, 'in');
  const inbox = createServer().listen(messagingSocketPath);
  t.teardown(() => inbox.close());
  const received = once(inbox, 'connection').then(([socket]) => text(socket));
  status({status: 'idle', messagingSocketPath});
  hook('UserPromptSubmit', {permission_mode: 'default'});
  watcher.refresh();
  t.true(await watcher.deliver('One\ntwo'));
  t.is(JSON.parse(await received).message.content, 'One\ntwo');

  hook('UserPromptSubmit', {permission_mode: 'bypassPermissions'});
  watcher.refresh();
  const delivered = watcher.deliver('$(three)');
  const collect = () => execa('sh', ['-c', hooks.FileChanged.at(-1).hooks[0].command], {reject: false});
  t.like(await collect(), {exitCode: 2, stderr: '$(three)'});
  t.true(await delivered);
  t.like(await collect(), {exitCode: 0, stderr: ''});
});
