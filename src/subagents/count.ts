import path from 'node:path';
import {conversationFolder, readClient} from './layout.js';
import {ledgerFiles, readEntries, readLedger} from './ledger.js';
import {isRunning, survey} from './survey.js';

/** When a Claude Code process started, by the file that it keeps beside its conversations; 0 if it has none. */
export const startOf = (pid: string, conversation: string): number =>
  /^\d+$/.test(pid) ? (readClient(path.join(conversation, '../../..'), pid)?.startedAt ?? 0) : 0;

/** Two copies of the hook both refuse the same launch, so launches are told apart by their id. */
export const countRefusals = (file: string, since: number): number =>
  new Set(readEntries<{at: number; id: string}>(file).flatMap(({at, id}) => (at >= since ? id : []))).size;

/**
 * The subagents that one Claude Code process runs now, and the launches that the cap has refused it.
 * `state` is clawd's state folder, and `since` is when the process started, if the caller knows.
 */
export const countSubagents = (session: {
  state: string;
  pid: number;
  transcripts: readonly string[];
  since?: number;
}): {running: number; refused: number} => {
  const key = String(session.pid);
  const files = ledgerFiles(session.state, key);
  const known = session.transcripts.map(conversationFolder);
  const since = session.since ?? (known[0] ? startOf(key, known[0]) : 0);
  const {conversations} = readLedger(files.log, since);
  const memory = conversations.size > 0 ? files.memory : null;
  const agents = survey(new Set([...conversations, ...known]), {now: Date.now(), since, memory});
  return {running: agents.filter(isRunning).length, refused: countRefusals(files.refusals, since)};
};
