import {tokensOf} from '../../model/session.js';
import {formatCount, oneLine} from '../../model/text.js';
import {standingOf} from '../../protocol/standing.js';
import type {SessionView} from '../../protocol/views.js';
import {widthOf} from '../draw/cells.js';
import {alignRight, clickable, fit, gap, join, restyle, span, type Line, type Size} from '../draw/line.js';
import {centred, inside, panel} from '../draw/panel.js';
import {theme} from '../draw/theme.js';
import {isLive, isSessionRow, needsYou, type Row, type SessionRow} from '../rows.js';
import type {Scene} from '../scene.js';
import {ageOf, shortPath} from '../words.js';
import {changeCounts, flagsOf, timeLeft} from './status.js';

type Columns = Record<'name' | 'agent' | 'age' | 'left' | 'tokens' | 'note', number>;

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

// Measured over all rows, so that the columns stand still while the list scrolls.
const measured = new WeakMap<Row[], Omit<Columns, 'note' | 'age'>>();

const measure = ({rows, choices}: Scene): Omit<Columns, 'note' | 'age'> => {
  const known = measured.get(rows);
  if (known) return known;
  const wanted = {name: 0, agent: 0, left: 0, tokens: 0};
  for (const {session, branches, hidden} of choices) {
    const fold = hidden.length > 0 ? 2 + String(hidden.length).length : 0;
    wanted.name = Math.max(wanted.name, branches.length + 2 + widthOf(session.title) + fold);
    wanted.agent = Math.max(wanted.agent, Math.min(10, session.agent.length));
    if (session.deadline && isLive(session)) wanted.left = 10;
    if (session.usage) wanted.tokens = 4;
  }
  measured.set(rows, wanted);
  return wanted;
};

const columnsFor = (scene: Scene, width: number): Columns => {
  const wanted = measure(scene);
  const columns = {name: clamp(wanted.name, 12, Math.floor(width * 0.38)), age: 5, agent: 0, left: 0, tokens: 0};
  let note = width - columns.name - columns.age - 4;
  for (const [name, room] of [
    ['agent', 16],
    ['left', 30],
    ['tokens', 36],
  ] as const) {
    if (wanted[name] === 0 || note - wanted[name] - 2 < room) continue;
    columns[name] = wanted[name];
    note -= wanted[name] + 2;
  }
  return {...columns, note};
};

const ending = (session: SessionView): string => {
  const {result, reason, exitCode, outcome} = session;
  if (result?.summary) return oneLine(result.summary, 200);
  return reason ?? (outcome === 'failed' && exitCode !== null ? `exit code ${exitCode}` : standingOf(session).word);
};

const noteOf = ({session, hidden}: SessionRow, {overview}: Scene): Line => {
  const waiting = hidden.find(needsYou);
  const {word, tone} = standingOf(session);
  if (session.state === 'running' && session.activity === 'needs_input')
    return [span(session.waitingFor ?? word, 'urgent')];
  if (waiting) return [span(`${standingOf(waiting).mark} ${waiting.title} needs you`, 'urgent')];
  if (!isLive(session)) return join([changeCounts(session), span(ending(session), 'muted')], gap(2));
  const {liveChildren, subagents, plan, parent, worktree, branch} = session;
  const where = worktree?.branch ?? (parent ? null : branch);
  return join(
    [
      (session.stalled || session.paused) && span(word, tone),
      ...flagsOf(session),
      liveChildren > 0 &&
        span(`${liveChildren}/${overview.limits.children}`, liveChildren < overview.limits.children ? 'plain' : 'warn'),
      subagents?.running && span(`${subagents.running} sub`),
      changeCounts(session),
      plan ? span(plan) : where && span(`on ${where}`, 'muted'),
    ],
    gap(2),
  );
};

const sessionLine = (row: SessionRow, scene: Scene, columns: Columns): Line => {
  const {session, branches, hidden} = row;
  const {mark, tone} = standingOf(session);
  const titleTone = isLive(session) ? (session.parent ? 'plain' : 'strong') : 'muted';
  const name = [span(branches, 'muted'), span(`${mark} `, tone), span(session.title, titleTone)];
  if (hidden.length > 0) name.push(span(` +${hidden.length}`, 'accent'));
  const tokens = tokensOf(session.usage);
  return join(
    [
      fit(name, columns.name),
      columns.agent && fit([span(session.agent, 'muted')], columns.agent),
      fit(noteOf(row, scene), columns.note),
      columns.tokens && alignRight([span(tokens > 0 ? formatCount(tokens) : '', 'muted')], columns.tokens),
      columns.left && alignRight(timeLeft(session, scene.now), columns.left),
      alignRight([span(ageOf(session, scene.now), 'muted')], columns.age),
    ],
    gap(2),
  );
};

/** The selected row is a bar from border to border, with a pointer for terminals that show no style. */
const highlight = (framed: Line): Line => [
  {...(framed[0] ?? gap(1)), text: '│', width: 1},
  span('›', 'selectedStrong'),
  ...framed
    .slice(1, -1)
    .map((part) => ({...part, style: part.style.mono === theme.strong.mono ? theme.selectedStrong : theme.selected})),
  span(' ', 'selected'),
  ...framed.slice(-1).map((part) => ({...part, text: part.text.slice(1), width: 1})),
];

/** The first row in view: the list moves only when the selection nears an edge. */
export const listTop = ({rows, choices, index}: Scene, height: number, previous: number): number => {
  const selected = choices[index];
  const at = selected ? rows.indexOf(selected) : 0;
  const margin = height > 4 ? 1 : 0;
  return clamp(clamp(previous, at + margin + 1 - height, at - margin), 0, Math.max(0, rows.length - height));
};

export const sessionList = (scene: Scene, size: Size, top: number): Line[] => {
  const {rows, choices, index, view, viewer, sessions} = scene;
  const {width, height} = inside(size);
  const columns = columnsFor(scene, width);
  const visible = rows.slice(top, top + height);
  const lines = visible.map((row): Line => {
    if (!isSessionRow(row)) return [span(shortPath(row.heading, viewer.home), 'accent')];
    const {id} = row.session;
    return clickable(
      sessionLine(row, scene, columns),
      row === choices[index] ? {type: 'press', key: 'Enter'} : {type: 'select', id},
    );
  });
  const live = sessions.filter(isLive).length;
  const counts = join([span(`${live} live`), sessions.length > live && span(`${sessions.length - live} ended`)]);
  const framed = panel(
    size,
    rows.length > 0 ? lines : centred([[span('Nothing matches. Esc clears the filter.', 'muted')]], {width, height}),
    {
      title: join(
        [
          span(view.history ? 'History' : 'Sessions', 'strong'),
          view.filter.text && span(`/${view.filter.text}`, 'accent'),
        ],
        gap(1),
      ),
      corner: restyle(counts, 'muted'),
      foot: rows.length > height ? [span(`${index + 1} of ${choices.length}`, 'muted')] : [],
      window: {top, shown: height, total: rows.length},
    },
  );
  return framed.map((line, y) =>
    y > 0 && y <= visible.length && visible[y - 1] === choices[index] ? highlight(line) : line,
  );
};
