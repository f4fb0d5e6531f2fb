import {existsSync} from 'node:fs';
import path from 'node:path';
import {resolvePaths} from '../../config/paths.js';
import {formatDuration} from '../../model/duration.js';
import {ClawdError} from '../../model/errors.js';
import {oneLine, plural} from '../../model/text.js';
import {readFields} from '../../subagents/files.js';
import {installedCap, projectSettingsFile, userSettingsFile} from '../../subagents/install.js';
import {allConversations, claudeFolder, conversationFolder} from '../../subagents/layout.js';
import {configuredLimit} from '../../subagents/limit.js';
import {findSessions, type SessionStatus, statusOf, type Watched} from '../../subagents/status.js';
import type {Reason} from '../../subagents/survey.js';
import {table} from '../render/style.js';

export type CapStatus = {limit: number; installedIn: string[]; sessions: SessionStatus[]};

const reasons: Record<Reason, string> = {
  working: 'its last message is not an ending',
  half_written: 'its last line is still being written',
  no_message: 'no message could be read yet',
  finished: 'its meta file says that it has finished',
  stopped: 'its meta file says that you stopped it',
  answered: 'it gave its final answer',
  error: 'it ended with an API error or a refusal',
  interrupted: 'it was interrupted',
  handed_back: 'it handed its report back',
  stale: 'it has written nothing for 30 minutes',
  earlier_run: 'it belongs to an earlier run of Claude Code',
};

const choose = (wanted: string, sessions: Watched[], claude: string): Watched[] => {
  const folder = conversationFolder(path.resolve(wanted));
  const matches = (conversation: string): boolean =>
    conversation === folder || path.basename(conversation).startsWith(wanted);
  const live = sessions.filter(({key, conversations}) => key === wanted || conversations.some(matches));
  const past =
    existsSync(folder + '.jsonl') || existsSync(path.join(folder, 'subagents'))
      ? [folder]
      : allConversations(claude).filter(matches);
  if (live.length > 0) return live;
  if (past.length > 0) return past.map((each) => ({key: `c-${path.basename(each)}`, conversations: [each]}));
  throw new ClawdError(
    'not_found',
    `"${oneLine(wanted, 200)}" is no pid, conversation id or transcript of a Claude Code session with subagents.`,
  );
};

/** `session` is a pid, the start of a conversation's id, or a transcript. By default: the caller's own, else all. */
export const capStatus = ({session}: {session?: string}): CapStatus => {
  const paths = resolvePaths();
  const claude = claudeFolder(process.env);
  const now = Date.now();
  const all = findSessions(paths.state, claude, now);
  const own = all.filter(({key}) => key === process.env.CLAUDE_PID);
  const chosen = session ? choose(session, all, claude) : own.length > 0 ? own : all;
  const files = new Set([userSettingsFile(process.env), projectSettingsFile(process.cwd())]);
  return {
    limit: configuredLimit(paths.settings),
    installedIn: [...files].filter((file) => installedCap(readFields(file) ?? {})),
    sessions: chosen.map((watched) => statusOf(paths.state, watched, now)),
  };
};

const renderSession = (session: SessionStatus, limit: number): string => {
  const now = Date.now();
  const name = [session.pid && `pid ${session.pid}`, session.conversation.slice(0, 8), session.cwd]
    .filter(Boolean)
    .join('  ');
  const counts = `${session.running} running, ${session.reservations.length} about to start, cap ${session.limit ?? limit}, ${session.refused} refused`;
  const rows = [
    ...session.reservations.map(({toolUseId, expiresAt}) => [
      'counts',
      oneLine(toolUseId, 40),
      '',
      `admitted and about to start; held for ${formatDuration(Date.parse(expiresAt) - now)} more`,
    ]),
    ...session.subagents.map(({id, description, counts: running, reason, modifiedAt}) => [
      running ? 'counts' : '-',
      oneLine(id, 40),
      `${formatDuration(now - Date.parse(modifiedAt))} ago`,
      reasons[reason] + (description && ` (${oneLine(description, 40)})`),
    ]),
  ];
  return [`${oneLine(name, 200)}: ${counts}`, ...table(rows).map((line) => `  ${line}`)].join('\n');
};

export const renderCapStatus = ({limit, installedIn, sessions}: CapStatus): string =>
  [
    `The cap is ${plural(limit, 'subagent')} at once in each session. ` +
      (installedIn.length > 0
        ? `It is installed in ${installedIn.join(' and ')}.`
        : 'Only sessions that clawd launches have it; for the others, run: clawd subagents install'),
    ...(sessions.length > 0
      ? sessions.map((session) => renderSession(session, limit))
      : ['No Claude Code session is running.']),
  ].join('\n\n');
