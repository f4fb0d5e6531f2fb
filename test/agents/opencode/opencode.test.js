import test from 'ava';
import {conversationTracker} from '#src/agents/opencode/events';
import {opencode} from '#src/agents/opencode/opencode';
import {withoutBlanketAllows} from '#src/agents/opencode/permissions';
import {specFor} from '../helpers/adapter.js';

test("a level narrows the user's blanket rules, and keeps what they deny or single out", (t) => {
  const rules = {'*': 'allow', bash: {'*': 'allow', 'rm *': 'deny', 'git *': 'allow'}, edit: 'deny', 'web*': 'allow'};
  t.deepEqual(withoutBlanketAllows({...rules, read: 'allow'}, ['bash', 'edit', 'webfetch']), {
    bash: {'*': 'ask', 'rm *': 'deny', 'git *': 'allow'},
    edit: 'deny',
    'web*': 'ask',
    read: 'allow',
  });
});

test("a child gets the user's settings from the environment, and none of its parent's", (t) => {
  const own = {plugin: ['mine'], permission: {read: 'deny'}};
  const env = {OPENCODE_CONFIG_CONTENT: JSON.stringify(own)};
  const parent = opencode.launch(specFor(t, {env, permissions: 'ask', instructions: 'Dispatch.'}));
  const child = JSON.parse(opencode.launch(specFor(t, {id: 'kid', env: parent.env})).env.OPENCODE_CONFIG_CONTENT);
  t.like(child, {permission: {read: 'deny', 'bash**': undefined}, instructions: []});
  t.deepEqual(
    child.plugin.map((entry) => entry[1].id ?? entry),
    ['mine', 'kid'],
  );
});

test("a subagent's end does not end the turn, but its question and its tokens count", (t) => {
  const state = {};
  const bills = [];
  const {take} = conversationTracker(
    null,
    'idle',
    (news) => Object.assign(state, news),
    (bill) => bills.push(bill),
  );
  take('message.updated', {info: {role: 'user', sessionID: 'main'}});
  take('session.status', {sessionID: 'main', status: {type: 'busy'}});
  take('session.created', {info: {id: 'sub', parentID: 'main'}});
  take('message.updated', {info: {role: 'user', sessionID: 'sub'}});
  take('permission.asked', {id: 'p', sessionID: 'sub', permission: 'bash', metadata: {command: 'make'}});
  t.like(state, {activity: 'needs_input', waitingFor: 'bash: make'});
  take('permission.replied', {requestID: 'p', sessionID: 'sub'});
  const tokens = {input: 5, output: 2, reasoning: 1};
  take('message.updated', {info: {role: 'assistant', sessionID: 'sub', time: {completed: 1}, tokens, cost: 0}});
  take('session.status', {sessionID: 'sub', status: {type: 'idle'}});
  t.like(state, {activity: 'working', conversation: 'main'});
  t.like(bills, [{usage: {input: 5, output: 3, cost: null}}]);
});
