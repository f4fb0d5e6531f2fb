import {isDispatched, isRootWindow} from '../gate/admit.js';
import {inWindow} from '../gate/rate.js';
import {worstCase} from '../gate/worst-case.js';
import {minute} from '../model/duration.js';
import {has, type Session} from '../model/session.js';
import type {LimitsView, Meters} from '../protocol/views.js';
import type {Core} from './core.js';
import {liveChildrenOf} from './find.js';

export const metersOf = ({store, settings: {limits}}: Core): Meters => ({
  slots: {used: store.live().filter(isDispatched).length, limit: limits.total},
  rate: {used: inWindow(store.state.tickets, limits.rateWindow, Date.now()).length, limit: limits.rate},
  roots: {used: store.live().filter(isRootWindow).length, limit: limits.roots},
});

export const needsPerson = (session: Session): boolean =>
  session.life.state === 'running' && (session.activity === 'needs_input' || has(session, 'stalled'));

const timeline = ({store}: Core): number[] => {
  const now = Date.now();
  const from = now - 60 * minute;
  const steps = store
    .all()
    .filter(isDispatched)
    .flatMap(({startedAt, life}) => {
      if (life.state !== 'ended') return [{at: startedAt, by: 1}];
      return life.endedAt < from
        ? []
        : [
            {at: startedAt, by: 1},
            {at: life.endedAt, by: -1},
          ];
    })
    .sort((left, right) => right.at - left.at || right.by - left.by);
  let running = 0;
  const advance = (until: number): number => {
    let peak = running;
    for (let step = steps.at(-1); step && step.at <= until; step = steps.at(-1)) {
      running += step.by;
      peak = Math.max(peak, running);
      steps.pop();
    }
    return peak;
  };
  advance(from);
  return Array.from({length: 60}, (_, index) => advance(from + (index + 1) * minute));
};

export const limitsView = (core: Core): LimitsView => {
  const {store, settings} = core;
  const {slots, rate, roots} = metersOf(core);
  const most = (of: (session: Session) => number | undefined): number =>
    store.live().reduce((highest, session) => Math.max(highest, of(session) ?? 0), 0);
  return {
    limits: settings.limits,
    use: {
      children: most(({id}) => liveChildrenOf(core, id).length),
      total: slots.used,
      rate: rate.used,
      depth: most(({depth}) => depth),
      roots: roots.used,
      subagents: most(({subagents}) => subagents?.running),
      dispatches: most(({root}) => store.get(root)?.account?.dispatches),
      tokens: most(({root}) => store.get(root)?.account?.tokens),
    },
    worstCase: worstCase(settings.limits),
    timeline: timeline(core),
  };
};
