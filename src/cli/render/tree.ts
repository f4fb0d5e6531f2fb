import {formatDuration} from '../../model/duration.js';
import {tokensOf} from '../../model/session.js';
import {formatCount, oneLine, plural} from '../../model/text.js';
import {type Standing, standingOf} from '../../protocol/standing.js';
import type {SessionView} from '../../protocol/views.js';
import {type Colour, type Style, table} from './style.js';

const colours: Record<Standing['tone'], Colour> = {
  accent: 'cyan',
  plain: 'reset',
  urgent: 'yellow',
  warn: 'yellow',
  muted: 'dim',
  good: 'green',
  bad: 'red',
};

export const markOf = (session: SessionView, {paint}: Style): string => {
  const {mark, tone} = standingOf(session);
  return paint(colours[tone], mark);
};

export const ageOf = ({startedAt, endedAt}: SessionView): string =>
  formatDuration((endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(startedAt));

/** The short facts that are worth a place beside a title. */
export const factsOf = (session: SessionView): string[] => {
  const {deadline, subagents, usage, changes, state} = session;
  return [
    state !== 'ended' &&
      deadline &&
      `${formatDuration(Date.parse(deadline) - Date.now())} left${session.clockHeld ? ' (held)' : ''}`,
    session.orphan && 'orphan',
    session.takenOver && 'taken over',
    session.handedTo && `handed to ${session.handedTo}`,
    session.planOverdue && 'no plan',
    session.unread && 'unread',
    subagents?.running && plural(subagents.running, 'subagent'),
    subagents?.refused && `${plural(subagents.refused, 'subagent')} refused`,
    usage && `${formatCount(tokensOf(usage))} tokens`,
    changes?.files && `+${changes.added} -${changes.removed}`,
  ].filter((fact) => typeof fact === 'string');
};

/** The lines that join each session to its parent. Parents come before their children. */
export const branchesOf = (sessions: readonly SessionView[]): string[] => {
  const lastChild = new Map(sessions.map(({id, parent}) => [parent, id]));
  const stems = new Map<string | null, string>();
  return sessions.map(({id, parent}) => {
    const stem = stems.get(parent);
    const last = lastChild.get(parent) === id;
    stems.set(id, stem === undefined ? '' : stem + (last ? '  ' : '│ '));
    return stem === undefined ? '' : stem + (last ? '└ ' : '├ ');
  });
};

export const renderTree = (sessions: readonly SessionView[], style: Style): string[] => {
  const {paint} = style;
  const branches = branchesOf(sessions);
  return table(
    sessions.map((session, index) => {
      const remark =
        session.waitingFor ?? session.result?.summary ?? session.reason ?? (session.plan && `plan: ${session.plan}`);
      const more = [...factsOf(session), ...(remark ? [oneLine(remark, 100)] : [])]
        .map((fact) => ` · ${fact}`)
        .join('');
      const name = `${paint('dim', branches[index] ?? '')}${markOf(session, style)} ${session.title}${paint('dim', more)}`;
      return [session.id, session.agent, standingOf(session).word, ageOf(session), name];
    }),
  );
};
