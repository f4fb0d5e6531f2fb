import {renameSync, type Stats, statSync, writeFileSync} from 'node:fs';
import {textOf} from '../model/fields.js';
import {type Ending, readEnding} from './ending.js';
import {readFields, unlessMissing} from './files.js';
import {type AgentFiles, findAgents} from './layout.js';

export const staleAfter = 30 * 60_000;

const labelledWithin = 2000;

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

/** A subagent at rest, with the size and time that its transcript had. It cannot work again without changing them. */
type Remembered = [size: number, modifiedAt: number, reason: Reason, toolUseId: string | null];

export type SurveyOptions = {
  now: number;
  /** When the client started. Subagents run inside it, so none that was last heard of before then is alive. */
  since: number;
  /** The file that remembers those at rest, so that a long session is not read again on every launch. */
  memory: string | null;
  /** With this many running the answer is known, so those at rest are not checked for having been resumed. */
  enough?: number;
};

const judged = (
  {id, workflow, stems}: AgentFiles,
  reason: Reason,
  modifiedAt: number,
  toolUseId?: string | null,
): Subagent => ({
  id,
  workflow,
  stems,
  reason,
  modifiedAt,
  toolUseId: toolUseId ?? undefined,
});

const readAgent = (files: AgentFiles, transcript: Found | undefined, modifiedAt: number): Subagent => {
  const meta = readMeta(files);
  let reason: Reason = 'no_message';
  if (meta?.finished === true) reason = 'finished';
  else if (meta?.stoppedByUser === true) reason = 'stopped';
  else if (transcript) reason = unlessMissing(() => readEnding(transcript.file, transcript.stats.size), reason);
  const agent = judged(files, reason, modifiedAt, textOf(meta?.toolUseId));
  return meta ? agent : {...agent, unlabelledSince: transcript?.stats.birthtimeMs};
};

/** Judges every subagent of some conversations by its own files. */
export const survey = (
  conversations: Iterable<string>,
  {now, since, memory, enough = Infinity}: SurveyOptions,
): Subagent[] => {
  const atRest = ((memory && readFields(memory)) || {}) as Record<string, Remembered | undefined>;
  let learned = 0;

  const judge = (files: AgentFiles): Subagent => {
    const transcript = newest(files.stems, '.jsonl');
    const modifiedAt = (transcript ?? newest(files.stems, '.meta.json'))?.stats.mtimeMs ?? 0;
    const size = transcript?.stats.size ?? 0;
    const known = atRest[files.id];
    if (known?.[0] === size && known[1] === modifiedAt) return judged(files, known[2], modifiedAt, known[3]);

    const over = now - modifiedAt >= staleAfter ? 'stale' : modifiedAt < since && 'earlier_run';
    const agent = over ? judged(files, over, modifiedAt) : readAgent(files, transcript, modifiedAt);
    // One that has only just appeared may yet get the meta file that names its launch.
    if (!isRunning(agent) && !(agent.unlabelledSince !== undefined && now - modifiedAt < labelledWithin)) {
      atRest[files.id] = [size, modifiedAt, agent.reason, agent.toolUseId ?? null];
      learned++;
    }
    return agent;
  };

  const agents: Subagent[] = [];
  const resting: AgentFiles[] = [];
  for (const files of findAgents(conversations)) {
    if (atRest[files.id]) resting.push(files);
    else agents.push(judge(files));
  }
  const isKnown = agents.filter(isRunning).length >= enough;
  for (const files of resting) {
    const known = isKnown && atRest[files.id];
    agents.push(known ? judged(files, known[2], known[1], known[3]) : judge(files));
  }

  // Reading a few again is quicker than writing the list.
  if (memory && learned > 20) {
    writeFileSync(`${memory}.${process.pid}`, JSON.stringify(atRest));
    renameSync(`${memory}.${process.pid}`, memory);
  }
  return agents;
};
