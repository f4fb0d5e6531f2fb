import {statSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {readEnding} from '#src/subagents/ending';
import {isRunning, survey} from '#src/subagents/survey';
import {answered, assistant, attachment, claudeHome, jsonLines, toolResult, user, working} from './helpers.js';

const minute = 60_000;
const handBack = 'Report delivered to your caller.';
const judge = ({project}, options) =>
  survey([path.join(project, 'first')], {now: Date.now(), since: 0, memory: null, ...options});

const cases = {
  'an answer behind a large attachment': ['answered', [...answered, attachment(3e6)]],
  'an API error': ['error', [assistant('stop_sequence')]],
  'a refusal': ['error', [assistant('refusal')]],
  'an interrupt': ['interrupted', [user([{type: 'text', text: '[Request interrupted by user]'}])]],
  'an interrupted tool': ['interrupted', [user('[Request interrupted by user for tool use]')]],
  'a hand-back': [
    'handed_back',
    [toolResult([{type: 'text', text: JSON.stringify({message: handBack})}]), attachment(9)],
  ],
  'a plain hand-back': ['handed_back', [toolResult(handBack)]],
  'a finished flag': ['finished', working, {meta: {finished: true}}],
  'a stop by the user': ['stopped', working, {meta: {stoppedByUser: true}}],
  'an open tool call': ['working', working],
  'a reply in progress': ['working', [assistant(null)]],
  'output that quotes the markers': ['working', [toolResult(`x: [Request interrupted by user] ${handBack}`)]],
  'a resumed agent': ['working', [...answered, user('Again')]],
  'a logged request that holds an answer': [
    'working',
    [...working, {...assistant('end_turn'), type: 'api-request-blob'}],
  ],
  'a half-written line': ['half_written', `${jsonLines(answered)}{"type":"us`],
  'an empty transcript': ['no_message', ''],
  'a meta file alone': ['no_message', null],
  '29 quiet minutes': ['working', working, {age: 29 * minute}],
  '31 quiet minutes': ['stale', working, {age: 31 * minute}],
  'a workflow agent': ['working', working, {folder: 'first/subagents/workflows/wf_1'}],
};

for (const [name, [reason, lines, options]] of Object.entries(cases)) {
  test(`${name} reads as ${JSON.stringify(reason)}`, (t) => {
    const claude = claudeHome(t);
    claude.addAgent(lines, options);
    t.deepEqual(
      judge(claude).map((agent) => agent.reason),
      [reason],
    );
  });
}

test('the last message decides, wherever the read windows fall', (t) => {
  const claude = claudeHome(t);
  const sizes = fc.array(fc.oneof(fc.nat(70_000), fc.integer({min: 49_050, max: 49_160})), {maxLength: 4});
  const property = fc.property(fc.boolean(), fc.nat(120_000), sizes, (done, padding, trailing) => {
    const last = {...assistant(done ? 'end_turn' : 'tool_use'), padding: '整'.repeat(padding / 3)};
    const {file} = claude.addAgent([assistant('refusal'), last, ...trailing.map(attachment)], {id: 'a'});
    t.is(readEnding(file, statSync(file).size), done ? 'answered' : 'working');
  });
  fc.assert(property, {seed: 4, numRuns: 150});
});

test('a remembered subagent counts again once it is resumed', (t) => {
  const claude = claudeHome(t);
  const [first] = Array.from({length: 60}, () => claude.addAgent([assistant('end_turn')]));
  const memory = path.join(claude.home, 'memory');
  t.is(judge(claude, {memory}).filter(isRunning).length, 0);
  t.true(statSync(memory).size > 0);
  first.add(user('Again'));
  t.deepEqual(
    judge(claude, {memory})
      .filter(isRunning)
      .map(({id}) => id),
    [first.id],
  );
});
