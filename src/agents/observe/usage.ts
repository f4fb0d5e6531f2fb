import {readdir} from 'node:fs/promises';
import path from 'node:path';
import {tokensOf, type Usage} from '../../model/session.js';
import type {UsageReader} from '../agent.js';
import type {Fields} from '../../model/fields.js';
import {lineReader} from './lines.js';

/** One reply of a model. A transcript may tell of it several times. */
export type Bill = {id: string | undefined; at: number; model: string | undefined; usage: Usage};

export type UsageFormat = {
  /** Only a line that holds one of these is parsed. */
  marks: readonly string[];
  billOf: (record: Fields, file: string) => Bill | null;
  /** The files of the subagents of a transcript's conversation. */
  subagents?: (transcript: string) => Promise<string[]>;
};

const kinds = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;

/** The JSON Lines files at any depth in a folder. */
export const transcriptsIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder, {recursive: true}).catch(() => []))
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => path.join(folder, name));

export const usageReader = ({marks, billOf, subagents}: UsageFormat, since: number): UsageReader => {
  const readers = new Map<string, () => Promise<void>>();
  const counted = new Map<string, Usage>();
  const totals = new Map<string, Usage>();

  const count = ({id, at, model = 'unknown', usage}: Bill): void => {
    if (id === undefined || at < since || tokensOf(usage) === 0) return;
    const before = counted.get(id);
    // A later mention of a reply may have more of its output, and never less.
    if (before && tokensOf(before) >= tokensOf(usage)) return;
    counted.set(id, usage);
    const total = totals.get(model) ?? {input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: 0};
    for (const kind of kinds) total[kind] += usage[kind] - (before?.[kind] ?? 0);
    total.cost = total.cost === null || usage.cost === null ? null : total.cost + usage.cost - (before?.cost ?? 0);
    totals.set(model, total);
  };

  const readerOf = (file: string): (() => Promise<void>) =>
    lineReader(file, marks, (record) => {
      const bill = billOf(record, file);
      if (bill) count(bill);
    });

  const read: UsageReader = async (transcripts) => {
    for (const transcript of transcripts) {
      for (const file of [transcript, ...((await subagents?.(transcript)) ?? [])]) {
        if (!readers.has(file)) readers.set(file, readerOf(file));
        await readers.get(file)?.();
      }
    }
    return structuredClone(totals);
  };

  // Two reads at once would share their offsets.
  let last: Promise<unknown> = Promise.resolve();
  return (transcripts) => {
    const next = last.then(() => read(transcripts));
    last = next.catch(() => {});
    return next;
  };
};
