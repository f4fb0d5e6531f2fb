import {statSync} from 'node:fs';
import path from 'node:path';
import {textOf} from '../model/fields.js';
import {errnoOf} from '../model/errors.js';
import {countRefusals, startOf} from './count.js';
import {listFolder} from './files.js';
import {allConversations, readClient} from './layout.js';
import {ledgerFiles, ledgerFolder, readLedger} from './ledger.js';
import {reservedFor, stillPending} from './pending.js';
import {isRunning, readMeta, type Reason, staleAfter, survey} from './survey.js';

/** A session as the hook knows it: by its pid or, failing that, by its conversation. */
export type Watched = {key: string; conversations: string[]; cwd?: string | undefined};

export type SessionStatus = {
  pid: number | null;
  conversation: string;
  cwd: string | null;
  /** The cap that the hook last applied, if it has run. */
  limit: number | null;
  running: number;
  refused: number;
  subagents: Array<{id: string; description: string; counts: boolean; reason: Reason; modifiedAt: string}>;
  reservations: Array<{toolUseId: string; expiresAt: string}>;
};

const isAlive = (pid: string): boolean => {
  try {
    return /^[1-9]\d*$/.test(pid) && process.kill(Number(pid), 0);
  } catch (error) {
    return errnoOf(error) === 'EPERM';
  }
};

/** The running Claude Code processes, and the sessions whose hook has run lately. */
export const findSessions = (state: string, claude: string, now: number): Watched[] => {
  const stems = (folder: string, extension: string): string[] =>
    listFolder(folder).flatMap((name) => (name.endsWith(extension) ? name.slice(0, -extension.length) : []));
  const hooked = stems(ledgerFolder(state), '.log').filter((key) =>
    key.startsWith('c-') ? now - statSync(ledgerFiles(state, key).log).mtimeMs < staleAfter : isAlive(key),
  );
  const known = allConversations(claude);
  return [...new Set([...stems(path.join(claude, 'sessions'), '.json').filter(isAlive), ...hooked])].map((key) => {
    const client = readClient(claude, key);
    const current = known.filter((folder) => path.basename(folder) === client?.conversation);
    const {conversations} = readLedger(ledgerFiles(state, key).log, client?.startedAt ?? 0);
    return {key, conversations: [...new Set([...conversations, ...current])], cwd: client?.cwd};
  });
};

/** What the hook would count for a session now, and why. */
export const statusOf = (state: string, {key, conversations, cwd}: Watched, now: number): SessionStatus => {
  const files = ledgerFiles(state, key);
  const latest = conversations.at(-1) ?? '';
  const since = startOf(key, latest);
  const ledger = readLedger(files.log, since);
  const agents = survey(conversations, {now, since, memory: null});
  const subagents = agents
    .toSorted((left, right) => Number(isRunning(right)) - Number(isRunning(left)) || right.modifiedAt - left.modifiedAt)
    .map((agent) => ({
      id: agent.id,
      description: textOf(readMeta(agent)?.description) ?? '',
      counts: isRunning(agent),
      reason: agent.reason,
      modifiedAt: new Date(agent.modifiedAt).toISOString(),
    }));
  return {
    pid: /^\d+$/.test(key) ? Number(key) : null,
    conversation: path.basename(latest),
    cwd: cwd ?? null,
    limit: ledger.limit,
    running: agents.filter(isRunning).length,
    refused: countRefusals(files.refusals, since),
    subagents,
    reservations: stillPending(ledger.reservations.values(), agents, now).map(({id, at}) => ({
      toolUseId: id,
      expiresAt: new Date(at + reservedFor).toISOString(),
    })),
  };
};
