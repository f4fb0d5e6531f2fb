import {resolvePaths} from '../../config/paths.js';
import {formatDuration, parseDuration} from '../../model/duration.js';
import {ClawdError} from '../../model/errors.js';
import {oneLine, plural} from '../../model/text.js';
import {type Progress, readHistory} from '../../subagents/history.js';
import {claudeFolder} from '../../subagents/layout.js';
import {configuredLimit, parseLimit} from '../../subagents/limit.js';
import {type SessionReport, summarise} from '../../subagents/report.js';
import {table} from '../render/style.js';

export type CapReport = {limit: number; since: string | null; sessions: SessionReport[]; unreadable: number};

const parseSince = (text: string): number => {
  if (!/^\d{4}-/.test(text)) return Date.now() - parseDuration(text, '--since');
  const moment = Date.parse(text.includes('T') ? text : `${text}T00:00`);
  if (Number.isNaN(moment))
    throw new ClawdError('bad_request', `--since: "${text}" is no date. Write it like 2026-12-31, or 7d.`);
  return moment;
};

/** Speaks up once a scan has taken a moment: in place on a terminal, and now and then in a log. */
const progressOn = (stream: NodeJS.WriteStream): Progress => {
  let next = Date.now() + (stream.isTTY ? 300 : 1000);
  return (read, total) => {
    if (read === total && stream.isTTY) stream.write('\r\u001B[K');
    if (read === total || Date.now() < next) return;
    next = Date.now() + (stream.isTTY ? 100 : 5000);
    stream.write(`Reading transcripts: ${read} of ${total}${stream.isTTY ? '\r' : '\n'}`);
  };
};

/** Past sessions, the worst first. */
export const capReport = async (args: {since?: string; limit?: string}): Promise<CapReport> => {
  const since = args.since === undefined ? null : parseSince(args.since);
  const limit = args.limit === undefined ? configuredLimit(resolvePaths().settings) : parseLimit(args.limit);
  const {sessions, unreadable} = await readHistory(claudeFolder(process.env), since ?? 0, progressOn(process.stderr));
  return {
    limit,
    since: since === null ? null : new Date(since).toISOString(),
    sessions: sessions
      .map((session) => summarise(session, limit))
      .sort((left, right) => right.peak - left.peak || right.launches - left.launches),
    unreadable,
  };
};

const localTime = (iso: string): string => new Date(iso).toLocaleString('sv', {dateStyle: 'short', timeStyle: 'short'});

const blocks = ' ▁▂▃▄▅▆▇█';

const chart = ({timeline, peak, startedAt, endedAt}: SessionReport, limit: number): string[] => {
  const step = Math.ceil(peak / 8);
  const rows = Array.from({length: Math.ceil(peak / step)}, (_, row) => {
    const [bottom, top] = [row * step, (row + 1) * step];
    const cells = timeline.map((count) => blocks[Math.max(0, Math.min(8, Math.ceil(((count - bottom) * 8) / step)))]);
    const cap = bottom < limit && limit <= top ? ` ← cap ${limit}` : '';
    return `${String(top).padStart(5)} ┤${cells.join('')}${cap}`.trimEnd();
  });
  const start = localTime(startedAt);
  const length = `+${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}`;
  return [
    ...rows.reverse(),
    `      └${'─'.repeat(timeline.length)}`,
    `       ${start}${length.padStart(timeline.length - start.length)}`,
  ];
};

const mostRows = 30;

export const renderCapReport = ({limit, since, sessions, unreadable}: CapReport): string => {
  const skipped = unreadable > 0 ? [`${plural(unreadable, 'transcript')} could not be read.`] : [];
  const [worst] = sessions;
  if (!worst)
    return [`No Claude Code session has had a subagent${since ? ` since ${localTime(since)}` : ''}.`, ...skipped].join(
      '\n',
    );
  const rows = sessions
    .slice(0, mostRows)
    .map(({conversation, cwd, startedAt, launches, peak, overCap, lifetime}) => [
      oneLine(conversation.slice(0, 8), 8),
      localTime(startedAt),
      ...[launches, peak, overCap].map(String),
      ...[lifetime.median, lifetime.p90].map((seconds) => formatDuration(seconds * 1000)),
      oneLine(cwd ?? '', 60),
    ]);
  const over = sessions.filter(({overCap}) => overCap > 0);
  const launches = over.reduce((total, {overCap}) => total + overCap, 0);
  return [
    ...table([['SESSION', 'STARTED', 'LAUNCHES', 'PEAK', 'OVER CAP', 'MEDIAN', 'P90', 'FOLDER'], ...rows]),
    ...(sessions.length > mostRows
      ? [`and ${sessions.length - mostRows} more with lower peaks; --json lists them all.`]
      : []),
    '',
    `Subagents at once in ${rows[0]?.[0]}:`,
    ...chart(worst, limit),
    '',
    over.length > 0
      ? `${over.length} of ${plural(sessions.length, 'session')} went over a cap of ${limit}, with ${plural(launches, 'launch', 'launches')}. To hold it: clawd subagents install`
      : `No launch went over a cap of ${limit}. The highest peak was ${worst.peak}.`,
    ...skipped,
  ].join('\n');
};
