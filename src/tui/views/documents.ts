import {tokensOf} from '../../model/session.js';
import {formatCount, plural} from '../../model/text.js';
import type {Reply} from '../../protocol/replies.js';
import type {SessionView} from '../../protocol/views.js';
import {parseScreen} from '../draw/ansi.js';
import {breakLine, widthOf} from '../draw/cells.js';
import {fit, hanging, lineWidth, paragraph, slice, span, textLines, type Line} from '../draw/line.js';
import type {Tone} from '../draw/theme.js';
import {lineageOf} from '../rows.js';
import type {Scene} from '../scene.js';
import {clockTime, shortPath} from '../words.js';
import {changeCounts} from './status.js';

// More than this would hold up the gate while it is laid out.
const mostCharacters = 200_000;

const capped = (text: string, command: string, lines: (text: string) => Line[]): Line[] =>
  text.length <= mostCharacters
    ? lines(text)
    : [...lines(text.slice(0, mostCharacters)), [], [span(`It goes on: ${command} prints all of it.`, 'warn')]];

export const remark = (text: string, width: number): Line[] => paragraph(text, width, 'muted');

const isBlank = (line: Line | undefined): boolean => line?.every(({text}) => text.trim() === '') ?? true;

/** Words that do not fit go on in the next row. Rules and borders are only cut. */
const refit = (line: Line, width: number): Line[] => {
  if (lineWidth(line) <= width) return [line];
  const text = line.map((part) => part.text).join('');
  let end = text.length;
  while (end > 0 && /[ ─-▟]/.test(text.charAt(end - 1))) end--;
  const rows = breakLine(text.slice(0, end), width);
  if (rows.length === 1) return [slice(line, 0, width)];
  let x = 0;
  return rows.map((row) => slice(line, x, (x += widthOf(row))));
};

/** A screen without the empty rows between an agent's output and its prompt. */
export const screenLines = (screen: string, width: number): Line[] => {
  const all = parseScreen(
    screen.length > mostCharacters
      ? screen.slice(screen.indexOf('\n', screen.length - mostCharacters) + 1).slice(-mostCharacters)
      : screen,
  );
  const blank = all.map(isBlank);
  const last = blank.lastIndexOf(false);
  return all
    .filter((_, index) => index <= last && !(blank[index] && (blank[index - 1] ?? true)))
    .flatMap((line) => refit(line, width));
};

export const briefLines = ({session, brief}: Reply<'show'>, width: number): Line[] =>
  brief
    ? capped(brief, `clawd show ${session.id} --brief`, (text) => paragraph(text, width))
    : remark('It was given no brief.', width);

export const resultLines = ({session, messages}: Reply<'show'>, width: number): Line[] => {
  const {id, result, reason, lastWords, unclaimed, earlierResults, state} = session;
  const prose = (text: string): Line[] => capped(text.trimEnd(), `clawd show ${id}`, (part) => paragraph(part, width));
  const said = messages.filter(({kind}) => kind === 'said').slice(-20);
  const sections: Array<[string, string | null | undefined]> = [
    ['', result?.summary ?? reason],
    ['Left undone', result?.left],
    ['Last words', lastWords],
    ['Changed while it ran, and claimed by nobody', unclaimed.join('\n')],
    ['Messages to it', said.map(({at, from, text}) => `${clockTime(at)} ${from ?? 'you'}: ${text}`).join('\n')],
    ...earlierResults
      .slice(-3)
      .toReversed()
      .map(({summary}): [string, string] => ['An earlier result', summary]),
  ];
  const lines = sections.flatMap(([title, text]) =>
    text ? [[], ...(title ? [[span(title, 'strong')]] : []), ...prose(text)] : [],
  );
  return lines.length > 0
    ? lines.slice(1)
    : remark(state === 'ended' ? 'It reported no result.' : 'No result yet.', width);
};

const diffTones: Record<string, Tone> = {'+': 'good', '-': 'bad', '@': 'accent'};

const patchLines = (patch: string): Line[] => {
  let inHeader = false;
  return textLines(patch.trimEnd()).flatMap((line): Line[] => {
    if (line.startsWith('diff --git ')) {
      inHeader = true;
      return [[], [span(line.replace(/^diff --git .* "?b\/|"$/g, ''), 'strong')]];
    }
    if (line.startsWith('@@')) inHeader = false;
    if (inHeader) return /^(index|---|\+\+\+) /.test(line) ? [] : [[span(line, 'muted')]];
    return [[span(line.slice(0, 1000), diffTones[line.charAt(0)])]];
  });
};

export const diffLines = (id: string, {changes, patch}: Reply<'diff'>, width: number): Line[] => {
  const counts = changeCounts({changes});
  if (!counts) return remark('Nothing has changed in its worktree.', width);
  return [
    [...counts, span(` in ${plural(changes.files, 'file')}, ${plural(changes.commitCount, 'commit')}`, 'muted')],
    ...changes.commits.map((commit) => [span(commit, 'muted')]),
    ...capped(patch, `clawd diff ${id}`, patchLines),
  ];
};

export const infoLines = (
  session: SessionView,
  {sessions, viewer, overview: {limits}}: Scene,
  width: number,
): Line[] => {
  const {usage, subagents, account, worktree, parent} = session;
  const short = (folder: string): string => shortPath(folder, viewer.home);
  const facts = {
    Id: session.run > 1 ? `${session.id}, run ${session.run}` : session.id,
    'Started by': parent
      ? lineageOf(parent, sessions)
          .map(({title}) => title)
          .join(' ‹ ') || parent
      : session.outside
        ? 'a caller outside clawd'
        : 'you',
    Agent: [session.agent, session.model].filter(Boolean).join(', '),
    'May do': session.permissions,
    Folder: short(session.cwd),
    Branch: worktree ? `${worktree.branch}, from ${worktree.target ?? worktree.base.slice(0, 8)}` : session.branch,
    Claims: session.claims.map(short).join('\n'),
    Plan: session.plan,
    Started: clockTime(session.startedAt),
    Deadline: session.state !== 'ended' && session.deadline && clockTime(session.deadline),
    Ended:
      session.endedAt &&
      clockTime(session.endedAt) + (session.exitCode === null ? '' : `, exit code ${session.exitCode}`),
    Tokens:
      usage &&
      `${formatCount(tokensOf(usage))}: ${formatCount(usage.input)} in, ${formatCount(usage.output)} out, ${formatCount(usage.cacheRead + usage.cacheWrite)} cache`,
    Cost: usage?.cost && `$${usage.cost.toFixed(2)}`,
    Subagents: subagents && `${subagents.running} of ${limits.subagents} running, ${subagents.refused} refused`,
    'Its tree':
      account && `${account.dispatches} of ${limits.dispatches} dispatches, ${formatCount(account.tokens)} tokens`,
    Process: session.state !== 'ended' && session.pid,
  };
  return Object.entries(facts).flatMap(([name, value]) =>
    value ? hanging(fit([span(name, 'muted')], 12), paragraph(String(value), width - 12)) : [],
  );
};
