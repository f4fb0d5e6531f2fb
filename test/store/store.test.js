import assert from 'node:assert/strict';
import {appendFileSync, mkdtempSync, rmSync, statSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {createSession} from '#src/model/session';
import {EventLog} from '#src/store/event-log';
import {Store} from '#src/store/store';
import {holds} from '../helpers/property.js';

const scratch = (t) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'clawd-'));
  t.teardown(() => rmSync(folder, {recursive: true}));
  return folder;
};

const ended = {state: 'ended', verdict: {outcome: 'lost', exitCode: null, reason: null}, endedAt: 1};
const step = fc.record({
  act: fc.constantFrom('end', 'end', 'end', 'resume', 'prune', 'commit', 'reopen'),
  number: fc.nat(30),
});

test('whatever was committed is there after a reopening, also behind a half-written line', (t) =>
  holds(
    t,
    fc.asyncProperty(fc.array(step, {minLength: 60, maxLength: 120}), async (steps) => {
      const folder = scratch(t);
      const expected = new Map();
      let store = await Store.open(folder);
      for (const [index, {act, number}] of [...steps, {act: 'reopen'}].entries()) {
        const id = `s${number}`;
        if (act === 'end' || act === 'resume') {
          const fields = {id, title: `${index}`, agent: 'x', cwd: '/', ...(act === 'end' && {life: ended})};
          expected.set(id, store.put(createSession(fields, null, 0)));
        } else if (act === 'prune' && store.get(id)?.life.state === 'ended') {
          store.remove(id);
          expected.delete(id);
        } else await store.commit();
        if (act !== 'reopen') continue;
        appendFileSync(path.join(folder, 'history.jsonl'), '{"id":"s1","li');
        store = await Store.open(folder);
        assert.deepEqual(new Map(store.all().map((session) => [session.id, session])), expected);
      }
    }),
    15,
  ));

test('the event log stays bounded, and refusals do not push the admissions out', (t) => {
  const folder = scratch(t);
  const log = new EventLog(folder);
  log.add({type: 'started', session: 'first', who: 'first', text: 'started'});
  for (let index = 0; index < 20_000; index++) log.add({type: 'refused', session: `${index}`, who: 'x', text: 'no'});
  t.true(statSync(path.join(folder, 'events.jsonl')).size < 2 ** 20);
  const events = new EventLog(folder).latest();
  t.like([events[0], events.at(-1)], [{session: 'first'}, {session: '19999'}]);
});
