import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import {LineReader} from '#src/protocol/frames';
import {requests} from '#src/protocol/requests';
import {checkRequest, parseRequest} from '#src/supervisor/socket/request';
import {awkwardText, holds} from '../helpers/property.js';

test('lines come out the same wherever the bytes are cut', (t) =>
  holds(
    t,
    fc.property(awkwardText, fc.array(fc.nat(40)), (text, sizes) => {
      const reader = new LineReader();
      let bytes = Buffer.from(`${text}\n`);
      const lines = [...sizes, Infinity].flatMap((size) => {
        const chunk = bytes.subarray(0, size);
        bytes = bytes.subarray(chunk.length);
        return reader.push(chunk);
      });
      assert.deepEqual([lines, reader.held], [text.split('\n'), 0]);
    }),
  ));

const names = [
  ...new Set(Object.values(requests).flatMap(({params}) => Object.keys(params))),
  '__proto__',
  'constructor',
];
const context = {request: 'r', cwd: '/', version: '0', build: 'b'};

const nearlyRight = fc.record({
  verb: fc.constantFrom(...Object.keys(requests), 'toString', 7),
  args: fc.dictionary(fc.constantFrom(...names), fc.jsonValue({maxDepth: 1}), {maxKeys: 2}),
  context: fc
    .dictionary(fc.constantFrom('cwd', 'env', 'file', 'mcp', 'request'), fc.jsonValue({maxDepth: 1}), {maxKeys: 1})
    .map((wrong) => ({...context, ...wrong})),
});

test('any line is either a request that fits its declaration, or a wrong call', (t) =>
  holds(
    t,
    fc.property(
      fc.oneof(fc.string(), fc.json(), {arbitrary: nearlyRight.map((value) => JSON.stringify(value)), weight: 8}),
      (line) => {
        let request;
        try {
          request = parseRequest(line);
          checkRequest(request);
        } catch (error) {
          return assert.match(error.code, /^(bad_request|too_large)$/);
        }
        for (const [name, value] of Object.entries(request.args)) {
          const expected = {string: 'string', boolean: 'boolean', duration: 'number', list: 'object'};
          assert.equal(typeof value, expected[requests[request.verb].params[name].type]);
        }
      },
    ),
    5000,
  ));
