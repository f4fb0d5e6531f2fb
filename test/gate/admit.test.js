import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import {withDefaults} from '#src/config/schema';
import {admit, spendsTicket} from '#src/gate/admit';
import {secondsToWait} from '#src/gate/rate';
import {createSession} from '#src/model/session';
import {holds} from '../helpers/property.js';

const running = {state: 'running', host: {process: null, pane: null}};
const make = (id, parent, fields) =>
  createSession({id, title: id, agent: 'claude', cwd: '/', life: running, ...fields}, parent, 0);
const callerOf = (session) => ({kind: 'session', session, agent: {name: 'claude', level: null}});
const person = {kind: 'person', session: null, origin: {key: 'scripts', process: null}, agent: null};
const childOf = (parent, claims = []) => ({caller: callerOf(parent), kind: 'child', parent, resumed: null, claims});

const worldOf = (live, limits, more) => ({
  now: 1000,
  limits: withDefaults({limits}).limits,
  live,
  get: (id) => live.find((session) => session.id === id),
  tickets: [],
  paused: false,
  freeMemory: null,
  ...more,
});

test('refusals for good come first, and the others in the documented order', (t) => {
  const root = make('root', null, {account: {dispatches: 1, tokens: 0, paused: null}});
  const live = [root, make('child', root, {claims: ['/src']})];
  const limits = {depth: 0, dispatches: 1, children: 1, total: 1, rate: 1, minFreeMemory: 2};
  const world = {tickets: [999], paused: true, freeMemory: 1};
  let opening = childOf(root, ['/src/a']);
  const codes = [
    admit({...opening, caller: {kind: 'unknown', session: null, agent: null}}, worldOf(live, limits, world)).code,
  ];
  for (const lift of [
    () => (limits.depth = 1),
    () => (limits.dispatches = 2),
    () => (world.paused = false),
    () => (limits.children = 2),
    () => (limits.total = 2),
    () => (limits.rate = 2),
    () => (opening = childOf(root, ['/srcs'])),
    () => (world.freeMemory = 2),
  ]) {
    codes.push(admit(opening, worldOf(live, limits, world)).code);
    lift();
  }
  t.deepEqual(codes, [
    'unknown_caller',
    'depth_exceeded',
    'over_budget',
    'paused',
    'parent_full',
    'machine_full',
    'rate_limited',
    'claim_conflict',
    'low_memory',
  ]);
  t.is(admit(opening, worldOf(live, limits, world)), null);
});

test("a child may take part of its ancestor's claim, but not more than it", (t) => {
  const root = make('root', null, {claims: ['/repo/src']});
  t.is(admit(childOf(root, ['/repo/src/a']), worldOf([root], {})), null);
  t.is(admit(childOf(root, ['/repo']), worldOf([root], {})).code, 'claim_conflict');
});

const small = (max) => fc.integer({min: 1, max});
const limitsArbitrary = fc.record({
  children: small(4),
  total: small(8),
  rate: small(8),
  rateWindow: small(30),
  depth: fc.nat(3),
  roots: small(3),
  dispatches: small(15),
});
const stepArbitrary = fc.record({
  act: fc.constantFrom('dispatch', 'dispatch', 'dispatch', 'new', 'end'),
  who: fc.nat(),
  after: fc.nat(4),
  claim: fc.option(fc.constantFrom('/a', '/a/b', '/ab'), {freq: 2}),
});

test('no sequence of requests passes a limit, and with room a request is admitted', (t) =>
  holds(
    t,
    fc.property(limitsArbitrary, fc.array(stepArbitrary, {maxLength: 80, size: 'max'}), (limits, steps) => {
      const all = new Map();
      const tickets = [];
      let live = [];
      let now = 0;
      for (const [index, {act, who, after, claim}] of steps.entries()) {
        now += after;
        const asker = live[who % live.length];
        if (act === 'end') live = live.filter((session) => session !== asker);
        if (act === 'end' || (act === 'dispatch' && !asker)) continue;
        const claims = claim ? [claim] : [];
        const opening =
          act === 'new' ? {caller: person, kind: 'root', parent: null, resumed: null, claims} : childOf(asker, claims);
        const session = make(`s${index}`, opening.parent, {claims});
        const next = [...live, session];
        const count = (check) => next.filter(check).length;
        const fits =
          act === 'new'
            ? count(({depth}) => depth === 0) <= limits.roots
            : session.depth <= limits.depth &&
              count(({parent}) => parent === asker.id) <= limits.children &&
              count(({depth}) => depth > 0) <= limits.total &&
              tickets.filter((at) => now - at < limits.rateWindow).length < limits.rate &&
              [...all.values()].filter(({root, depth}) => root === session.root && depth > 0).length <
                limits.dispatches;

        const refusal = admit(opening, worldOf(live, limits, {now, tickets, get: (id) => all.get(id)}));
        assert.equal(refusal === null || refusal.code === 'claim_conflict', fits);
        if (refusal) continue;
        for (const other of live.filter(({root}) => root !== session.root)) {
          assert.ok(
            !claim ||
              !other.claims.some((held) => `${held}/`.startsWith(`${claim}/`) || `${claim}/`.startsWith(`${held}/`)),
          );
        }
        all.set(session.id, session);
        live = next;
        if (spendsTicket(opening)) tickets.push(now);
        if (act === 'dispatch')
          all.get(session.root).account = {
            tokens: 0,
            paused: null,
            dispatches: all.get(session.root).account.dispatches + 1,
          };
      }
    }),
  ));

test('retryAfter is the first whole second at which a ticket fits', (t) =>
  holds(
    t,
    fc.property(fc.array(fc.nat(20_000)), small(5), small(20_000), (tickets, limit, window) => {
      const fitsAfter = (seconds) => tickets.filter((at) => 20_000 + seconds * 1000 - at < window).length < limit;
      const wait = secondsToWait(tickets, limit, window, 20_000);
      assert.ok(fitsAfter(wait) && (wait === 0 || !fitsAfter(wait - 1)));
    }),
  ));
