import {renameSync, type Stats, statSync, writeFileSync} from 'node:fs';
import {textOf} from '../agents/observe/fields.js';
import {type Ending, readEnding} from './ending.js';
import {readFields, unlessMissing} from './files.js';
import {type AgentFiles, findAgents} from './layout.js';

export const staleAfter = 30 * 60_000;

/** Why a subagent counts or does not. */
export type Reason = Ending | 'finished' | 'stopped' | 'stale' | 'earlier_run';

export type Subagent = AgentFiles & {
  reason: Reason;
  modifiedAt: number;
  toolUseId: string | undefined;
  /** When its transcript appeared, while it has no meta file to say which launch it is. */
  unlabelledSince?: number;
};

export const isRunning = ({reason}: Pick<Subagent, 'reason'>): boolean =>
  reason === 'working' || reason === 'half_written' || reason === 'no_message';

type Found = {file: string; stats: Stats};

const missingIsFine = {throwIfNoEntry: false};

export const newest = (stems: readonly string[], extension: string): Found | undefined => {
  let found: Found | undefined;
  for (const stem of stems) {
    const stats = statSync(stem + extension, missingIsFine);
    if (stats && (!found || stats.mtimeMs >= found.stats.mtimeMs)) found = {file: stem + extension, stats};
  }
  return found;
};

export const readMeta = ({stems}: AgentFiles): ReturnType<typeof readFields> => {
  const file = stems.length === 1 ? `${stems[0]}.meta.json` : newest(stems, '.meta.json')?.file;
  return file ? readFields(file) : null;
};

/** A finished subagent, with the size and time that its transcript had. It cannot work again without changing them. */
type Remembered = [size: number, modifiedAt: number, reason: Reason, toolUseId: string | null];

export type SurveyOptions = {
  now: number;
  /** When the client started. Subagents run inside it, so none that was last heard of before then is alive. */
  since: number;
  /** The file that remembers finished subagents, so that a long session is not read again on every launch. */
  memory: string | null;
};

/** Judges every subagent of some conversations by its own files. */
export const survey = (conversations: Iterable<string>, {now, since, memory}: SurveyOptions): Subagent[] => {
  const before = ((memory && readFields(memory)) || {}) as Record<string, Remembered | undefined>;
  const after: Record<string, Remembered> = {};
  let learned = false;

  const judge = (files: AgentFiles): Subagent => {
    const {id, workflow, stems} = files;
    const transcript = newest(stems, '.jsonl');
    const modifiedAt = (transcript ?? newest(stems, '.meta.json'))?.stats.mtimeMs ?? 0;
    const judged = (reason: Reason, toolUseId?: string): Subagent => ({
      id,
      workflow,
      stems,
      reason,
      modifiedAt,
      toolUseId,
    });
    if (now - modifiedAt >= staleAfter) return judged('stale');
    if (modifiedAt < since) return judged('earlier_run');

    const size = transcript?.stats.size ?? 0;
    const known = before[id];
    if (known && known[0] === size && known[1] === modifiedAt) {
      after[id] = known;
      return judged(known[2], known[3] ?? undefined);
    }

    const meta = readMeta(files);
    let reason: Reason = 'no_message';
    if (meta?.finished === true) reason = 'finished';
    else if (meta?.stoppedByUser === true) reason = 'stopped';
    else if (transcript) reason = unlessMissing(() => readEnding(transcript.file, size), reason);
    const agent = judged(reason, textOf(meta?.toolUseId));
    if (!meta) agent.unlabelledSince = transcript?.stats.birthtimeMs;
    else if (!isRunning(agent)) {
      after[id] = [size, modifiedAt, reason, agent.toolUseId ?? null];
      learned = true;
    }
    return agent;
  };

  const agents = findAgents(conversations).map(judge);
  // With few subagents, reading them is as quick as remembering them.
  if (memory && learned && Object.keys(after).length > 50) {
    writeFileSync(`${memory}.${process.pid}`, JSON.stringify(after));
    renameSync(`${memory}.${process.pid}`, memory);
  }
  return agents;
};
