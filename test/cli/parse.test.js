import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import {parse} from '#src/cli/parse';
import {checkArgs} from '#src/protocol/check';
import {requests} from '#src/protocol/requests';
import {awkwardText, holds} from '../helpers/property.js';

const read = (verb, ...words) => parse(verb, requests[verb], words);

test('options, repeats, durations and the tail are read', (t) => {
  t.deepEqual(
    read('dispatch', '--claim', 'a', '--claim=b', '--timeout', '90s', '--json', '--exec', '--', 'ls', '--json', '--'),
    {
      args: {claim: ['a', 'b'], timeout: 90_000, exec: ['ls', '--json', '--']},
      json: true,
      help: false,
    },
  );
  t.deepEqual(read('send', 'abc', 'two', 'words').args, {id: 'abc', text: 'two words'});
  t.deepEqual(read('close', '--keep-children', 'abc').args, {id: 'abc', keepChildren: true});
  t.deepEqual(read('done', '--left', '- the docs', '--file', '-').args, {left: '- the docs', file: '-'});
  t.throws(() => read('dispatch', '--under', 'abc'), {message: /not an option/});
  t.throws(() => read('show', 'a', 'b'), {message: /one word too many/});
});

test('any text after -- is the prompt', (t) =>
  holds(
    t,
    fc.property(awkwardText, (text) => assert.deepEqual(read('dispatch', '--', text).args, {prompt: text})),
  ));

const word = fc.oneof(
  awkwardText,
  fc.constantFrom(
    '--',
    '-',
    '-h',
    '--json',
    '--exec',
    '--title',
    '--claim',
    '--timeout',
    '--any',
    '--yes=1',
    '5m',
    '--__proto__',
  ),
);

test('any words are either understood or a wrong call', (t) =>
  holds(
    t,
    fc.property(fc.constantFrom(...Object.keys(requests)), fc.array(word, {maxLength: 5}), (verb, words) => {
      try {
        checkArgs(requests[verb], read(verb, ...words).args);
      } catch (error) {
        assert.equal(error.code, 'bad_request');
      }
    }),
    5000,
  ));
