import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';
import {addTime, setHeld, timeLeft} from '#src/model/clock';
import {transition} from '#src/model/lifecycle';
import {holds} from '../helpers/property.js';

const order = ['starting', 'running', 'stopping', 'ended'];

const event = fc.oneof(
  fc.nat().map((pid) => ({type: 'opened', host: {process: {pid, start: '1'}, pane: `%${pid}`}})),
  fc.constantFrom('failed', 'timed_out', 'cancelled', 'lost').map((outcome) => ({type: 'stop', verdict: {outcome}})),
  fc.constant({type: 'gone', at: 1}),
);

test('a life only moves forward, ends only after a stop, and keeps its first verdict and host', (t) =>
  holds(
    t,
    fc.property(fc.array(event), (events) => {
      let life = {state: 'starting'};
      for (const [index, each] of events.entries()) {
        const next = transition(life, each);
        const seen = events.slice(0, index + 1);
        assert.ok(order.indexOf(next.state) >= order.indexOf(life.state));
        assert.equal(
          next.state === 'ended',
          life.state === 'ended' || (life.state === 'stopping' && each.type === 'gone'),
        );
        assert.equal(next.verdict, seen.find(({type}) => type === 'stop')?.verdict);
        if (next.host) assert.equal(next.host.pane, seen.find(({type}) => type === 'opened')?.host.pane ?? null);
        life = next;
      }
    }),
  ));

test('a clock loses exactly the time for which it was not held', (t) =>
  holds(
    t,
    fc.property(fc.array(fc.record({held: fc.boolean(), lasts: fc.nat(1000), more: fc.nat(50)})), (spells) => {
      let [now, left, clock] = [0, 5000, {deadline: 5000}];
      for (const {held, lasts, more} of spells) {
        clock = addTime(setHeld(clock, held, now), more);
        now += lasts;
        left += more - (held ? 0 : lasts);
        assert.equal(timeLeft(clock, now), left);
      }
    }),
  ));
