import type {UsageReader} from '../../agents/agent.js';
import {reminders} from '../../agents/brief.js';
import {builtInAgent} from '../../agents/built-in.js';
import {speechOf} from '../../agents/resolve.js';
import {minute} from '../../model/duration.js';
import {has, hostOf, isLive, type Session, tokensOf, withFlag} from '../../model/session.js';
import {formatCount} from '../../model/text.js';
import {priced, sumUsage} from '../../model/usage.js';
import {batched} from '../../store/batch.js';
import {type Core, inBackground, logEvent} from '../core.js';
import {changeAccount} from '../life/reserve.js';
import {interruptTree} from './brake.js';
import {remind} from './mailbox.js';

/** An agent may say that it is idle before its last reply is in its transcript. */
const writtenWithin = 1000;

/** Its subagents may work on while it is idle, so counting goes on until they have spent nothing for this long. */
const quietFor = 10 * minute;

/** Winds a tree down if it is past its budget. */
const enforceBudget = (core: Core, id: string): void => {
  const {store} = core;
  const budget = core.settings.limits.tokens;
  const root = store.get(id);
  if (budget === null || !root?.account || root.account.tokens < budget || root.account.paused === 'budget') return;
  changeAccount(core, id, () => ({paused: 'budget'}));
  for (const session of store.live()) {
    if (session.root !== id || session.id === id || session.takenOver || has(session, 'overBudget')) continue;
    store.update(session.id, {...withFlag(session, 'overBudget'), leaveAt: session.leaveAt ?? Date.now() + minute});
    remind(core, session, reminders.budget(speechOf(session.agent)));
  }
  interruptTree(core, id);
  logEvent(
    core,
    'over_budget',
    root,
    `is past its budget of ${formatCount(budget)} tokens, and paused. "clawd unpause ${id}" renews it.`,
  );
  void store.save();
};

/** The root that pays for a session. What a root spends after its handoff is charged to its successor. */
const payerOf = (core: Core, session: Session): string => {
  const next = session.handedTo === null ? undefined : core.store.get(session.handedTo);
  return next ? payerOf(core, next) : session.root;
};

const readUsage = async (core: Core, id: string, reader: UsageReader): Promise<void> => {
  const {store} = core;
  const byModel = await reader(store.get(id)?.transcripts ?? []);
  const usage = sumUsage([...byModel].map(([model, used]) => priced(used, core.settings.prices[model])));
  const session = store.get(id);
  const more = tokensOf(usage) - tokensOf(session?.usage ?? null);
  // Never less: deleting a transcript refunds nothing.
  if (!session || !usage || more < 0 || (more === 0 && usage.cost === session.usage?.cost)) return;
  store.update(id, {usage});
  const payer = payerOf(core, session);
  changeAccount(core, payer, ({tokens}) => ({tokens: tokens + more}));
  enforceBudget(core, payer);
};

const readSubagents = async (core: Core, id: string): Promise<void> => {
  const {countSubagents} = await import('../../subagents/count.js');
  const session = core.store.get(id);
  const pid = session && hostOf(session)?.process?.pid;
  if (!session || !pid) return;
  const {transcripts, startedAt: since, subagents: old} = session;
  const subagents = countSubagents({state: core.paths.state, pid, transcripts, since});
  if (old && subagents.running === old.running && subagents.refused === old.refused) return;
  core.store.update(id, {subagents});
  if (subagents.refused > (old?.refused ?? 0)) {
    const text = `subagent refused: the cap is ${core.settings.limits.subagents} at once`;
    core.events.add({type: 'refused', session: id, who: session.title, text});
  }
};

/** Counts each agent's tokens and subagents: when its status changes, and on each tick while it may be spending. */
export const countSpending = (core: Core): void => {
  const counters = new Map<string, () => Promise<void>>();
  const spentAt = new Map<string, number>();
  const counterOf = ({id, agent, createdAt}: Session): (() => Promise<void>) => {
    const reader = builtInAgent(agent)?.usage?.(createdAt);
    return batched(async () => {
      if (agent === 'claude') await readSubagents(core, id);
      if (reader) await readUsage(core, id, reader);
    });
  };
  const count = (session: Session): void => {
    if (session.transcripts.length === 0) return;
    const counter = counters.get(session.id) ?? counterOf(session);
    if (isLive(session)) counters.set(session.id, counter);
    else counters.delete(session.id);
    inBackground(core, counter());
  };
  core.store.subscribe((changes) => {
    for (const {before, after} of changes) {
      const moved =
        after.activity !== before?.activity || after.transcripts !== before.transcripts || after.life !== before.life;
      if (!isLive(after)) spentAt.delete(after.id);
      else if (moved || after.usage !== before?.usage) spentAt.set(after.id, Date.now());
      if (moved) count(after);
      if (moved && after.activity === 'idle') setTimeout(() => count(core.store.get(after.id) ?? after), writtenWithin);
    }
  });
  core.signals.on('tick', () => {
    for (const session of core.store.live()) {
      const lately = Date.now() - (spentAt.get(session.id) ?? session.startedAt) < quietFor;
      if (session.activity !== 'idle' || session.subagents?.running || lately) count(session);
    }
  });
  core.signals.on('settings', () => {
    for (const {root} of core.store.live()) enforceBudget(core, root);
  });
  core.store.live().forEach(count);
};
