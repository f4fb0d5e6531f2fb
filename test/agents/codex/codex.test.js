import {hostname} from 'node:os';
import path from 'node:path';
import test from 'ava';
import {parse} from 'smol-toml';
import {codex} from '#src/agents/codex/codex';
import {appendLines, specFor, watching} from '../helpers/adapter.js';
import {write} from '../helpers/homes.js';

const overridesOf = (spec) => {
  const overrides = codex.launch(spec).args.filter((word) => word.startsWith('--config='));
  return JSON.parse(JSON.stringify(parse(overrides.map((word) => word.slice('--config='.length)).join('\n'))));
};

test("the user's own instructions and a lower subagent limit stay", (t) => {
  const spec = specFor(t, {instructions: 'Say "hi"\\\n\u0007🚀'});
  t.like(overridesOf(spec), {
    developer_instructions: spec.instructions,
    agents: {max_concurrent_threads_per_session: 10},
  });
  write(
    path.join(spec.env.HOME, '.codex/config.toml'),
    'developer_instructions = "Mine"\r\n[agents]\r\nmax_threads = 3',
  );
  t.like(overridesOf(spec), {
    developer_instructions: `Mine\n\n${spec.instructions}`,
    agents: {max_concurrent_threads_per_session: 3},
  });
  t.deepEqual(overridesOf({...spec, subagentLimit: 0}).agents, {enabled: false});
});

test('it gets no hooks, network or further folders, and `merge` still asks', (t) => {
  const spec = specFor(t, {permissions: 'edits', env: {XDG_STATE_HOME: '/state'}});
  t.notRegex(codex.launch(spec).args.join(' '), /hooks|network|add-dir|trust/);
  t.like(overridesOf(spec).mcp_servers.clawd, {
    env: {XDG_STATE_HOME: '/state'},
    default_tools_approval_mode: 'prompt',
    tools: {dispatch: {approval_mode: 'approve'}, merge: undefined},
  });
});

test('the title gives the status, and the rollout the level, the request and the last words', async (t) => {
  const spec = specFor(t);
  const {watcher, state, becomes} = watching(t, codex, spec);
  const thread = '01a2d6d7-9354-7371-8f39-2f83e483f54e';
  const transcript = path.join(spec.env.HOME, `.codex/sessions/2027/01/02/rollout-2027-01-02T14-39-41-${thread}.jsonl`);
  const record = (type, payload, at = Date.now()) => appendLines(transcript, {type, payload, timestamp: new Date(at)});
  const title = (text) => watcher.title(`${text} | ${thread.slice(0, 29)}...`);

  watcher.title(hostname());
  await becomes({activity: 'needs_input'});
  title('Ready');
  t.is(state.activity, 'idle');
  t.is(watcher.deliver, undefined);

  record('turn_context', {approval_policy: 'never', sandbox_policy: {type: 'danger-full-access'}}, 0);
  title('Working');
  t.like(state, {activity: 'working', conversation: thread, transcript, permissions: undefined});
  record('turn_context', {approval_policy: 'on-request', sandbox_policy: {type: 'workspace-write'}});
  record('response_item', {type: 'custom_tool_call', call_id: 'a', input: 'tools.exec_command({cmd: "npm ci"})'});
  title('[ ! ] Action Required');
  t.like(state, {activity: 'needs_input', waitingFor: 'npm ci', permissions: 'edits'});
  t.truthy(watcher.deliver);

  record('event_msg', {type: 'task_complete', last_agent_message: 'Done.'});
  title('Pondering');
  t.like(state, {activity: 'unknown', lastWords: 'Done.'});
  record('event_msg', {type: 'turn_aborted'});
  t.is(watcher.deliver, undefined);
});

test('"Ready" is not idle while the first prompt is yet to be taken up', (t) => {
  const spec = specFor(t);
  codex.launch(spec);
  const {watcher, state} = watching(t, codex, spec);
  const seen = ['Ready', 'Starting', 'Working', 'Ready'].map((title) => {
    watcher.title(title);
    return state.activity;
  });
  t.deepEqual(seen, ['unknown', 'unknown', 'working', 'idle']);
});
