import {appendFileSync, mkdirSync, rmSync, statSync} from 'node:fs';
import path from 'node:path';
import {listFolder, parseFields, readText} from './files.js';

/** An admitted launch, which holds a place until its subagent's own files do. */
export type Reservation = {
  /** The launch's `tool_use_id`. */
  id: string;
  at: number;
  /** The places that were taken when it was admitted. */
  taken: number;
  /** The caller's transcript, and where in it the launch's result will be written. */
  results: [file: string, offset: number];
  /** The subagent or workflow run that it turned out to be, or that it resumes. */
  agent?: string;
  /** For a resume, when that subagent last wrote. */
  idleSince?: number;
};

export type Entry = {at: number} & (
  | {conversation: string; limit: number}
  | {turn: number; by: string; reserve: Reservation}
  | {became: string; id: string}
  | {release: string}
);

export type Ledger = {
  conversations: Set<string>;
  /** The cap that a hook last applied. */
  limit: number | null;
  reservations: Map<string, Reservation>;
  /** For each turn, the hook that won it. */
  winners: string[];
};

export const ledgerFolder = (state: string): string => path.join(state, 'subagents');

/** The files of one Claude Code process, or of one conversation where the client does not give its pid. */
export const ledgerFiles = (state: string, key: string): Record<'log' | 'refusals' | 'memory', string> => {
  const stem = path.join(ledgerFolder(state), key.replaceAll(/[^\w-]/g, '_').slice(0, 100));
  return {log: `${stem}.log`, refusals: `${stem}.refused`, memory: `${stem}.finished`};
};

/** One write in append mode, which the kernel keeps whole. The first newline closes whatever a full disk cut short. */
export const append = (file: string, entry: Entry | {at: number; id: string}): void =>
  appendFileSync(file, `\n${JSON.stringify(entry)}\n`, {mode: 0o600});

export const readEntries = <T = Entry>(file: string): T[] =>
  readText(file)
    .split('\n')
    .flatMap((line) => (line && parseFields(line)) || []) as T[];

/**
 * Replays the log. Each reservation names the turn that its hook expected, and only the first for a turn stands. That
 * is a compare-and-swap: every hook agrees on the winner, and nobody holds anything that a kill could leave held.
 */
export const readLedger = (file: string, since: number): Ledger => {
  const ledger: Ledger = {conversations: new Set(), limit: null, reservations: new Map(), winners: []};
  for (const entry of readEntries(file)) {
    if ('reserve' in entry) {
      if (entry.turn !== ledger.winners.length) continue;
      ledger.winners.push(entry.by);
    }
    // An earlier process had the same pid.
    if (entry.at < since) continue;
    if ('conversation' in entry) {
      ledger.conversations.add(entry.conversation);
      ledger.limit = entry.limit;
    } else if ('reserve' in entry) ledger.reservations.set(entry.reserve.id, entry.reserve);
    else if ('release' in entry) ledger.reservations.delete(entry.release);
    else {
      const reservation = ledger.reservations.get(entry.id);
      if (reservation) reservation.agent ??= entry.became;
    }
  }
  return ledger;
};

const keepFor = 7 * 24 * 3_600_000;

/** Makes the folder, and drops the files of sessions long gone. */
export const prepareLedgers = (state: string, now: number): void => {
  const folder = ledgerFolder(state);
  mkdirSync(folder, {recursive: true, mode: 0o700});
  for (const name of listFolder(folder)) {
    const file = path.join(folder, name);
    if (now - (statSync(file, {throwIfNoEntry: false})?.mtimeMs ?? now) > keepFor) rmSync(file, {force: true});
  }
};
