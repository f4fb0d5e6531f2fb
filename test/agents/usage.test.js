import path from 'node:path';
import test from 'ava';
import {builtInAgent} from '#src/agents/built-in';
import {appendLines, specFor} from './helpers/adapter.js';

const since = Date.now() - 60_000;
const timestamp = new Date().toISOString();
const earlier = new Date(since - 1).toISOString();

const claudeReply = (id, output_tokens, fields) => ({
  type: 'assistant',
  timestamp,
  message: {
    id,
    model: 'opus',
    usage: {input_tokens: 100, output_tokens, cache_read_input_tokens: 30, cache_creation_input_tokens: 20},
  },
  ...fields,
});

const costState = (totalCostUSD) => ({type: 'cost-state', totalCostUSD, hasUnknownModelCost: false});

const reading = (t, name, file) => {
  const transcript = path.join(specFor(t).folder, file);
  const read = builtInAgent(name).usage(since);
  return {transcript, read: async () => Object.fromEntries(await read([transcript]))};
};

test('a reply of Claude counts once, with its last figure, and subagents at any depth count too', async (t) => {
  const {transcript, read} = reading(t, 'claude', 'c1.jsonl');
  t.deepEqual(await read(), {});
  appendLines(transcript, claudeReply('old', 9, {timestamp: earlier}), claudeReply('a', 1));
  t.deepEqual(await read(), {opus: {input: 100, output: 1, cacheRead: 30, cacheWrite: 20, cost: null}});
  appendLines(transcript, claudeReply('a', 50), claudeReply('a', 50), claudeReply('quoted', 7, {type: 'user'}));
  // A fork starts with a copy of its parent's replies.
  const subagent = path.join(path.dirname(transcript), 'c1/subagents/workflows/wf_1/agent-1.jsonl');
  appendLines(subagent, claudeReply('a', 50), claudeReply('b', 5));
  const expected = {opus: {input: 200, output: 55, cacheRead: 60, cacheWrite: 40, cost: null}};
  t.deepEqual(await Promise.all([read(), read()]), [expected, expected]);
});

test("Claude's own cost is used while it covers every reply, less what came before the session", async (t) => {
  const {transcript, read} = reading(t, 'claude', 'c1.jsonl');
  const cost = async (...records) => {
    appendLines(transcript, ...records);
    return (await read()).opus.cost;
  };
  t.is(await cost(claudeReply('old', 9, {timestamp: earlier}), costState(2), claudeReply('a', 1)), null);
  t.is(await cost(costState(2.5)), 0.5);
  t.is(await cost(claudeReply('b', 1)), null);
  t.is(await cost({...costState(3), hasUnknownModelCost: true}), null);
});

test('figures that make no sense count as nothing', async (t) => {
  const {transcript, read} = reading(t, 'claude', 'c1.jsonl');
  appendLines(transcript, 'output_tokens', {type: 'assistant', message: {id: 'a', usage: {output_tokens: '7'}}});
  appendLines(transcript, {type: 'assistant', message: {id: 'b', usage: {output_tokens: -1}}});
  t.deepEqual(await read(), {});
});

test("Codex's cached tokens count once, with its subagents and no other thread", async (t) => {
  const [main, subagent, other] = [1, 2, 3].map((digit) => `01a2d6d7-9354-7371-8f39-00000000000${digit}`);
  const rollout = (id) => `rollout-2027-01-02T14-39-41-${id}.jsonl`;
  const {transcript, read} = reading(
    t,
    'codex',
    `sessions/${timestamp.slice(0, 10).replaceAll('-', '/')}/${rollout(main)}`,
  );
  for (const [id, session_id] of [
    [main, main],
    [subagent, main],
    [other, other],
  ]) {
    const usage = {input_tokens: 1000, cached_input_tokens: 400, output_tokens: 50, reasoning_output_tokens: 10};
    appendLines(
      path.join(path.dirname(transcript), rollout(id)),
      {type: 'session_meta', payload: {session_id, id}},
      {type: 'token_usage_record', timestamp, payload: {response_id: id, model: 'gpt', usage}},
    );
  }
  t.deepEqual(await read(), {gpt: {input: 1200, output: 100, cacheRead: 800, cacheWrite: 0, cost: null}});
});

test("Gemini's thoughts count as output, with its subagents", async (t) => {
  const {transcript, read} = reading(t, 'gemini', 'chats/session-2027-01-02T14-44-1234abcd.jsonl');
  const reply = (id) => ({id, timestamp, model: 'pro', tokens: {input: 130, output: 40, cached: 30, thoughts: 10}});
  appendLines(transcript, reply('a'), reply('a'));
  appendLines(path.join(path.dirname(transcript), '1234abcd-0000/helper.jsonl'), reply('b'));
  t.deepEqual(await read(), {pro: {input: 200, output: 100, cacheRead: 60, cacheWrite: 0, cost: null}});
});
