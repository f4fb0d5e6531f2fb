import assert from 'node:assert/strict';
import test from 'ava';
import {execa} from 'execa';
import fc from 'fast-check';
import {formatDuration, parseDuration} from '#src/model/duration';
import {formatCount, oneLine, shellQuote} from '#src/model/text';
import {awkwardText, holds} from '../helpers/property.js';

test('durations need a unit, and nothing in them is skipped', (t) => {
  t.deepEqual(
    ['90s', '30m', '1h30m', '1.5H', '2 minutes'].map((text) => parseDuration(text, 'x')),
    [90e3, 1800e3, 5400e3, 5400e3, 120e3],
  );
  for (const text of ['', '30', '-5m', '0s', '5m3x', 'soon', '1h30', '1,5h', '1e3s']) {
    t.throws(() => parseDuration(text, '--timeout'), {code: 'bad_request', message: /^--timeout/});
  }
});

test('figures are short', (t) => {
  t.deepEqual([-1, 45e3, 90e3, 1799.9e3, 5400e3, 9e7].map(formatDuration), [
    '0s',
    '45s',
    '1m30s',
    '30m',
    '1h30m',
    '1d1h',
  ]);
  t.deepEqual([950, 1200, 45_600, 999_999, 1_234_567].map(formatCount), ['950', '1.2k', '46k', '1M', '1.2M']);
});

test('one line is short, whole and free of controls', (t) =>
  holds(
    t,
    fc.property(awkwardText, fc.integer({min: 1, max: 20}), (text, length) => {
      const line = oneLine(text, length);
      assert.ok(line.length <= length && line.isWellFormed());
      assert.doesNotMatch(line, /\p{Cc}/u);
    }),
  ));

test('quoted words come through a real shell unchanged', async (t) => {
  const words = fc.sample(awkwardText, {seed: 1, numRuns: 300});
  const {stdout} = await execa('sh', ['-c', `printf '%s\\0' ${words.map(shellQuote).join(' ')}`]);
  t.deepEqual(stdout.split('\0').slice(0, -1), words);
});
