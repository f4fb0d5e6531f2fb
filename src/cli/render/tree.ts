import {formatDuration} from '../../model/duration.js';
import {tokensOf} from '../../model/session.js';
import {formatCount, oneLine, plural} from '../../model/text.js';
import type {SessionView} from '../../protocol/views.js';
import {type Colour, type Style, table} from './style.js';

type Standing = [mark: string, word: string, colour: Colour];

export const standingOf = (session: SessionView): Standing => {
  const {outcome, state, activity} = session;
  if (state === 'starting' || state === 'stopping') return ['◌', state, 'dim'];
  if (outcome === 'succeeded') return ['✓', outcome, 'green'];
  if (outcome) return outcome === 'cancelled' ? ['⊘', outcome, 'dim'] : ['✗', outcome.replace('_', ' '), 'red'];
  if (activity === 'needs_input') return ['▲', 'needs you', 'yellow'];
  if (session.stalled) return ['▲', 'stalled', 'yellow'];
  if (activity === 'idle') return ['○', 'idle', 'dim'];
  return activity === 'working' ? ['◐', 'working', 'cyan'] : ['●', 'running', 'cyan'];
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
    session.paused && 'paused',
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

export const renderTree = (sessions: readonly SessionView[], {paint}: Style): string[] => {
  const branches = branchesOf(sessions);
  return table(
    sessions.map((session, index) => {
      const [mark, word, colour] = standingOf(session);
      const remark =
        session.waitingFor ?? session.result?.summary ?? session.reason ?? (session.plan && `plan: ${session.plan}`);
      const more = [...factsOf(session), ...(remark ? [oneLine(remark, 100)] : [])]
        .map((fact) => ` · ${fact}`)
        .join('');
      const name = `${paint('dim', branches[index] ?? '')}${paint(colour, mark)} ${session.title}${paint('dim', more)}`;
      return [session.id, session.agent, word, ageOf(session), name];
    }),
  );
};
