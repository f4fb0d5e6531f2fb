import {createReadStream, statSync} from 'node:fs';
import path from 'node:path';
import {createInterface} from 'node:readline';
import {textOf} from '../model/fields.js';
import {endingOfLine} from './ending.js';
import {parseFields} from './files.js';
import {type AgentFiles, allConversations, findAgents} from './layout.js';
import {staleAfter} from './survey.js';

/** A stretch in which a subagent worked. One that is resumed has several. */
export type Span = {start: number; end: number};

export type PastSession = {conversation: string; cwd: string | null; agents: Span[][]};

export type Progress = (read: number, total: number) => void;

type Past = {conversation: string; cwd: string | null; spans: Span[]};

const readPast = async ({stems}: AgentFiles): Promise<Past | null> => {
  const messages: Array<{at: number; ends: boolean; stem: string}> = [];
  let cwd: string | undefined;
  for (const stem of stems.filter((each) => modifiedAt(each) > 0)) {
    for await (const line of createInterface({input: createReadStream(`${stem}.jsonl`, {highWaterMark: 1 << 20})})) {
      const fields = parseFields(line);
      const ending = fields && endingOfLine(fields);
      const at = Date.parse(textOf(fields?.timestamp) ?? '');
      if (ending && at) messages.push({at, ends: ending !== 'working', stem});
      cwd ??= textOf(fields?.cwd);
    }
  }
  messages.sort((left, right) => left.at - right.at);
  const spans: Span[] = [];
  let idle = true;
  for (const {at, ends} of messages) {
    const last = spans.at(-1);
    // The client writes a line for each block of a reply, so an ending can be followed by another.
    if (last && (!idle || ends) && at - last.end < staleAfter) last.end = at;
    else spans.push({start: at, end: at});
    idle = ends;
  }
  return messages[0] ? {conversation: conversationOf(messages[0].stem), cwd: cwd ?? null, spans} : null;
};

const conversationOf = (stem: string): string => stem.slice(0, stem.lastIndexOf('/subagents/'));

const modifiedAt = (stem: string): number => statSync(`${stem}.jsonl`, {throwIfNoEntry: false})?.mtimeMs ?? 0;

/** When each subagent worked, for every session with one since a moment. `unreadable` counts those left out. */
export const readHistory = async (
  claude: string,
  since: number,
  progress?: Progress,
): Promise<{sessions: PastSession[]; unreadable: number}> => {
  const agents = findAgents(allConversations(claude)).filter(({stems}) =>
    stems.some((stem) => modifiedAt(stem) > since),
  );

  // A subagent with files in two conversations lived through a /clear, which makes them one session.
  const joined = new Map<string, string>();
  const sessionOf = (conversation: string): string => {
    const other = joined.get(conversation);
    return other ? sessionOf(other) : conversation;
  };
  for (const {stems} of agents) {
    const [first = '', ...others] = new Set(stems.map((stem) => sessionOf(conversationOf(stem))));
    for (const other of others) joined.set(other, first);
  }

  const sessions = new Map<string, PastSession>();
  let unreadable = 0;
  for (const [index, agent] of agents.entries()) {
    const past = await readPast(agent).catch(() => null);
    progress?.(index + 1, agents.length);
    if (!past) unreadable++;
    const spans = past?.spans.filter(({end}) => end >= since) ?? [];
    if (!past || spans.length === 0) continue;
    const key = sessionOf(past.conversation);
    const session = sessions.get(key) ?? {conversation: path.basename(past.conversation), cwd: past.cwd, agents: []};
    session.agents.push(spans);
    sessions.set(key, session);
  }
  return {sessions: [...sessions.values()], unreadable};
};
