import {formatDuration} from '../../model/duration.js';
import {tokensOf, type Usage} from '../../model/session.js';
import {formatCount, oneLine, plural} from '../../model/text.js';
import type {Reply, Status} from '../../protocol/replies.js';
import type {LimitsView, LogEvent} from '../../protocol/views.js';
import {lines, type Style, table} from './style.js';
import {branchesOf} from './tree.js';

export const renderStatus = ({supervisor, tmux, meters, paused, needsYou, strays}: Status): string =>
  lines(
    `clawd ${supervisor.version} is running: supervisor ${supervisor.pid}, tmux ${tmux.pid}.`,
    Object.entries(meters)
      .map(([name, {used, limit}]) => `${name} ${used}/${limit}`)
      .join('   '),
    paused && 'Everything is paused. Lift it with: clawd unpause',
    needsYou > 0 && `Waiting for you: ${plural(needsYou, 'session')}.`,
    strays.length > 0 &&
      `Stray processes, which "clawd stop" ends: ${strays.map(({pid, name}) => `${oneLine(name, 20)} (${pid})`).join(', ')}`,
  );

export const renderLimits = ({limits, use, worstCase}: LimitsView, {paint}: Style): string => {
  const row = (name: keyof NonNullable<typeof use>, meaning: string): string[] => [
    name,
    String(limits[name] ?? 'none'),
    use ? String(use[name]) : '-',
    meaning,
  ];
  const [head = '', ...rows] = table([
    ['limits.', 'limit', 'in use', ''],
    row('children', 'live children for each session'),
    row('total', 'live dispatched sessions in all'),
    row('rate', `dispatches in any ${formatDuration(limits.rateWindow)}`),
    row('depth', 'levels below a root'),
    row('roots', 'live root windows'),
    row('subagents', 'subagents at once in each session'),
    row('dispatches', 'dispatches for each root, until you allow more'),
    row('tokens', 'tokens for each root and all below it'),
    ['timeout', formatDuration(limits.timeout), '', 'working time for each dispatch'],
    ['maxTimeout', formatDuration(limits.maxTimeout), '', 'the most that a dispatch may ask for'],
    ['minFreeMemory', `${Math.round(limits.minFreeMemory / 2 ** 20)}MB`, '', 'memory that must be free (Linux)'],
  ]);
  return lines(
    paint('dim', head),
    rows,
    '',
    paint('bold', 'The worst case'),
    worstCase.text,
    !use && '\nThe supervisor is not running; these are the settings that it would start with.',
  );
};

export const renderUsage = ({trees}: Reply<'usage'>, {paint}: Style): string => {
  if (trees.length === 0) return 'No session has run in the last day. "clawd usage --all" shows every one.';
  const figures = (usage: Usage | null): string[] =>
    usage
      ? [
          ...[tokensOf(usage), usage.input, usage.output, usage.cacheRead + usage.cacheWrite].map(formatCount),
          usage.cost === null ? '-' : `$${usage.cost.toFixed(2)}`,
        ]
      : ['-', '-', '-', '-', '-'];
  const rows = trees.flatMap(({sessions, usage, partial}) => {
    const branches = branchesOf(sessions);
    const total = ['', ...figures(usage), paint('bold', partial && usage ? 'the tree, as far as known' : 'the tree')];
    return [
      ...sessions.map((session, index) => [
        session.id,
        ...figures(session.usage),
        `${branches[index]}${session.title}`,
      ]),
      ...(sessions.length > 1 ? [total] : []),
    ];
  });
  const [head = '', ...body] = table([['id', 'tokens', 'input', 'output', 'cached', 'cost', ''], ...rows]);
  return lines(paint('dim', head), body, paint('dim', 'A dash is unknown, not zero.'));
};

export const renderEvent = ({at, type, session, who, text, code, count}: LogEvent, {paint}: Style): string => {
  const date = new Date(at);
  const time = new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(5, 19)
    .replace('T', ' ');
  const what = `${text}${code ? ` [${code}]` : ''}${count > 1 ? ` ×${count}` : ''}`;
  return `${paint('dim', time)} ${who}${session ? ` (${session})` : ''}: ${type === 'refused' || type === 'fault' ? paint('red', what) : what}`;
};
