import {cpSync} from 'node:fs';
import test from 'ava';
import {instance} from '../helpers/instance.js';

// The fixture is a state folder as release 0.1.0 left it when its machine went down. Never rewrite it.
test('the state of format 1 opens whole', async (t) => {
  const clawd = await instance(t, {history: {age: '3650d'}}, {start: false});
  cpSync(new URL('../fixtures/state-1', import.meta.url), clawd.home, {recursive: true});
  await clawd.ok('start');
  const sessions = await clawd.ls('--all');
  t.is(sessions.length, 16);
  t.like(sessions[0], {title: 'lead', outcome: 'lost', account: {dispatches: 16, paused: 'asked'}});
  t.like(sessions[1], {title: 'job 0', parent: sessions[0].id, outcome: 'succeeded', result: {summary: 'output 0'}});
  t.like(await clawd.show('worker'), {
    unread: true,
    result: {summary: 'Second result'},
    earlierResults: [{summary: 'First result', left: 'the docs'}],
    worktree: {target: 'main'},
    changes: {files: 1},
    claims: {length: 1},
  });
  t.like(await clawd.ok('show', '--brief', 'live'), {
    session: {outcome: 'lost', undelivered: 1},
    messages: [{text: 'An unread message'}],
  });
  t.is((await clawd.events('started')).length, 17);
});
