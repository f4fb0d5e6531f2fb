import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import {controlParser} from '#src/tmux/control-output';
import {instance} from '../helpers/instance.js';
import {awkwardText, holds} from '../helpers/property.js';

const lookalike = fc.oneof(
  fc.constantFrom('%end 1 1 1', '%error 1 1 1', '%begin 1 1 1', '%exit', '%window-add @1', ''),
  fc.string(),
);

const item = fc.oneof(
  fc.record({kind: fc.constant('answer'), ok: fc.boolean(), lines: fc.array(lookalike)}, {noNullPrototype: true}),
  fc.record({kind: fc.constant('hook'), ok: fc.boolean(), lines: fc.array(lookalike)}),
  fc.constant({kind: 'notification', name: 'window-renamed', words: ['@2', 'abcdef:dead']}),
);

test("a screen that looks like tmux's own output is never taken for it", (t) =>
  holds(
    t,
    fc.property(fc.array(item), (items) => {
      const lines = items.flatMap(({kind, ok, lines: body, name, words}, index) => {
        const stamp = `1700000000 ${index} ${kind === 'answer' ? 1 : 0}`;
        return kind === 'notification'
          ? [`%${name} ${words.join(' ')}`]
          : [`%begin ${stamp}`, ...body, `%${ok ? 'end' : 'error'} ${stamp}`];
      });
      assert.deepEqual(
        lines.map(controlParser()).filter(Boolean),
        items.filter(({kind}) => kind !== 'hook'),
      );
    }),
  ));

test('any arguments reach a program through real tmux unchanged', async (t) => {
  const clawd = await instance(t);
  const words = ['', ';', '\\;', '%if', '{', '}', ...fc.sample(awkwardText, {seed: 2, numRuns: 300})];
  await clawd.ok(
    'dispatch',
    '--wait',
    '--exec',
    '--',
    'sh',
    '-c',
    String.raw`printf '%s\0' "$@" >words`,
    'sh',
    ...words,
  );
  t.deepEqual(clawd.read('words').split('\0').slice(0, -1), words);
});
