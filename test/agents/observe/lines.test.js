import {appendFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import fc from 'fast-check';
import {lineReader, tailReader} from '#src/agents/observe/lines';
import {specFor} from '../helpers/adapter.js';

for (const reader of [lineReader, tailReader]) {
  const follow = (t) => {
    const file = path.join(specFor(t).folder, 'log');
    const seen = [];
    const read = reader(file, ['"text"'], ({text}) => seen.push(text));
    return {file, seen, read: async () => read()};
  };

  test(`${reader.name} gives each line once, wherever the writes are cut`, async (t) => {
    const property = async (texts, size) => {
      const {file, seen, read} = follow(t);
      const bytes = Buffer.from(texts.map((text) => `${JSON.stringify({text})}\r\n{"other":1}\n`).join(''));
      for (let start = 0; start < bytes.length; start += size) {
        appendFileSync(file, bytes.subarray(start, start + size));
        await read();
      }
      t.deepEqual(seen, texts);
    };
    const texts = fc.array(fc.string({unit: 'grapheme'}), {minLength: 1, maxLength: 5});
    await fc.assert(fc.asyncProperty(texts, fc.integer({min: 1, max: 40}), property), {seed: 1, numRuns: 25});
  });

  test(`${reader.name} starts again when the file is replaced by a shorter one`, async (t) => {
    const {file, seen, read} = follow(t);
    for (const text of ['a long first line', 'short']) {
      writeFileSync(file, `${JSON.stringify({text})}\n`);
      await read();
    }
    t.deepEqual(seen, ['a long first line', 'short']);
  });

  test(`${reader.name} gets past a line too long to hold`, async (t) => {
    const {file, seen, read} = follow(t);
    writeFileSync(file, `{"text":"${'x'.repeat(17 * 2 ** 20)}"}\n{"text":"after"}\n`);
    await read();
    t.deepEqual(seen, ['after']);
  });

  test(`${reader.name} is not held up by a missing file or a pipe`, async (t) => {
    const {file, seen, read} = follow(t);
    await read();
    await execa('mkfifo', [file]);
    await read();
    t.deepEqual(seen, []);
  });
}

test('a long file is read in steps, between which other work runs', async (t) => {
  const file = path.join(specFor(t).folder, 'log');
  writeFileSync(file, `{"text":"${'x'.repeat(1000)}"}\n`.repeat(8000));
  let turn = 0;
  let next = setImmediate(function spin() {
    turn++;
    next = setImmediate(spin);
  });
  const perTurn = new Map();
  await lineReader(file, ['"text"'], () => perTurn.set(turn, (perTurn.get(turn) ?? 0) + 1))();
  clearImmediate(next);
  t.is(
    [...perTurn.values()].reduce((sum, lines) => sum + lines),
    8000,
  );
  t.true(Math.max(...perTurn.values()) < 1000);
});
