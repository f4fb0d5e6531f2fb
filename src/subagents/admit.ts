import {statSync} from 'node:fs';
import {startOf} from './count.js';
import {append, ledgerFiles, prepareLedgers, readLedger, type Reservation} from './ledger.js';
import {stillPending} from './pending.js';
import {isRunning, newest, readMeta, type Subagent, survey} from './survey.js';

/** One tool call that may set a subagent to work. */
export type Launch = {
  /** Clawd's state folder. */
  state: string;
  /** Names the session: the client's pid, which outlasts `/clear`. */
  key: string;
  conversation: string;
  id: string;
  /** The subagent that makes the call, if one does. */
  caller: string | undefined;
  /** For a message, the id or name that it goes to. */
  recipient: string | undefined;
};

export type Refusal = {running: number; starting: number; limit: number};

const recipientAmong = (agents: Subagent[], recipient: string): Subagent | undefined => {
  const name = recipient.replace(/^@|@.*$/g, '');
  return (
    agents.find(({id}) => id === recipient) ??
    agents.toSorted((left, right) => right.modifiedAt - left.modifiedAt).find((agent) => readMeta(agent)?.name === name)
  );
};

const resultsOf = ({conversation, caller}: Launch, agents: Subagent[]): Reservation['results'] => {
  const stems = agents.find(({id}) => id === caller)?.stems ?? [];
  const file = newest(stems, '.jsonl')?.file ?? `${conversation}.jsonl`;
  return [file, statSync(file, {throwIfNoEntry: false})?.size ?? 0];
};

/** Reserves a place for a launch, or gives the numbers that refuse it. Any number of hooks may do this at once. */
export const admit = (launch: Launch, limit: number): Refusal | null => {
  const {state, key, conversation, id, recipient} = launch;
  const files = ledgerFiles(state, key);
  const since = startOf(key, conversation);
  const me = `${process.pid}.${Math.random().toString(36).slice(2, 8)}`;

  // A message has to know whether its own recipient is at rest.
  const enough = recipient === undefined ? limit : Infinity;

  let ledger = readLedger(files.log, since);
  if (!ledger.conversations.has(conversation) || ledger.limit !== limit) {
    prepareLedgers(state, Date.now());
    append(files.log, {at: Date.now(), conversation, limit});
  }

  // A lost turn means that another launch was admitted, so this ends when the places run out.
  for (;;) {
    const now = Date.now();
    // The files are read after the log, so a launch that moves from one to the other is seen in at least one.
    const agents = survey(ledger.conversations.add(conversation), {now, since, memory: files.memory, enough});
    const pending = stillPending(ledger.reservations.values(), agents, now);

    const resumed = recipient === undefined ? undefined : recipientAmong(agents, recipient);
    const others = pending.filter((reservation) => reservation.id !== id);
    // A message needs a place only if it wakes a subagent that has none.
    if (recipient !== undefined && (!resumed || isRunning(resumed) || others.some(({agent}) => agent === resumed.id))) {
      return null;
    }

    // A second copy of the hook judges by the numbers that the first one saw, and by its own limit.
    const own = pending.find((reservation) => reservation.id === id);
    const running = agents.filter((agent) => isRunning(agent) && agent.toolUseId !== id).length;
    const taken = running + others.length;
    if (Math.min(taken, own?.taken ?? taken) >= limit) {
      append(files.refusals, {at: now, id});
      if (own) append(files.log, {at: now, release: id});
      return {running, starting: others.length, limit};
    }
    if (own) return null;

    const turn = ledger.winners.length;
    const results = resultsOf(launch, agents);
    const reserve = {id, at: now, taken, results, agent: resumed?.id, idleSince: resumed?.modifiedAt};
    append(files.log, {at: now, turn, by: me, reserve});
    ledger = readLedger(files.log, since);
    if (ledger.winners[turn] === me) return null;
  }
};

/** Records what became of a launch: the subagent or workflow run that it started, or null if it started none. */
export const settle = ({state, key, id}: Launch, became: string | null): void => {
  const {log} = ledgerFiles(state, key);
  if (!readLedger(log, 0).reservations.has(id)) return;
  append(log, became === null ? {at: Date.now(), release: id} : {at: Date.now(), became, id});
};
