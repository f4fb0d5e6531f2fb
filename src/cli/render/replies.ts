import {formatDuration} from '../../model/duration.js';
import {label} from '../../model/session.js';
import {oneLine, plural} from '../../model/text.js';
import type {Reply} from '../../protocol/replies.js';
import type {Verb} from '../../protocol/requests.js';
import {renderEvent, renderLimits, renderStatus, renderUsage} from './figures.js';
import {renderMessage, renderShown, renderWaited} from './session.js';
import {lines, type Style} from './style.js';
import {renderTree} from './tree.js';

const opened = ({session}: Reply<'dispatch'>): string => session.id;

const renderMerge = ({session, status, into, committed}: Reply<'merge'>): string => {
  const files = committed.map((file) => oneLine(file, 200)).join(', ');
  const branch = session.worktree?.branch;
  return lines(
    files !== '' && `${status === 'would_merge' ? 'Would commit' : 'Committed'} what it left uncommitted: ${files}`,
    {
      merged: `Merged ${branch} into ${into}.`,
      would_merge: `${branch} would merge into ${into} cleanly.`,
      nothing: `${branch} has nothing that ${into} lacks.`,
      resolving: `The conflict is set up in its worktree, and ${label(session)} is resumed to settle it. Wait for it, then merge again.`,
    }[status],
  );
};

const renderers: {[V in Verb]: (reply: Reply<V>, style: Style) => string} = {
  new: opened,
  dispatch: opened,
  resume: opened,
  handoff: opened,
  wait: renderWaited,
  done: () => 'Your result is stored. End your turn now.',
  note: () => 'Noted.',
  send: ({session}) => `Stored for ${label(session)}.`,
  inbox: ({messages}, style) => messages.map((message) => renderMessage(message, style)).join('\n\n') || 'No messages.',
  ls: ({sessions, unread}, style) =>
    lines(
      sessions.length > 0 ? renderTree(sessions, style) : 'No live sessions.',
      unread > 0 && `${plural(unread, 'result')} for you to read with: clawd wait`,
    ),
  show: renderShown,
  logs: ({text}, {body}) => body(text),
  whoami: ({caller, session, mayDispatch}) =>
    lines(
      caller === 'session' && session
        ? `You are the session ${label(session)}, ${session.parent ? `a child of ${session.parent} at depth ${session.depth}` : 'a root'}.`
        : `You are ${caller === 'person' ? 'the person' : 'an agent outside clawd'}${session ? `, with the root ${label(session)}` : ''}.`,
      session?.deadline && `You have ${formatDuration(Date.parse(session.deadline) - Date.now())} left.`,
      mayDispatch ? 'You may dispatch.' : 'You cannot dispatch.',
    ),
  limits: renderLimits,
  usage: renderUsage,
  events: ({events}, style) => events.map((event) => renderEvent(event, style)).join('\n'),
  status: renderStatus,
  close: ({session, closed}) => {
    if (session.state !== 'ended')
      return `${label(session)} has a process that will not die yet. It keeps its slot until then.`;
    const others = closed.filter((id) => id !== session.id).length;
    const also = others > 0 ? ` Closed ${plural(others, 'session')} below it.` : '';
    return `${closed.includes(session.id) ? `Closed ${label(session)}.` : `${label(session)} had ended already.`}${also}`;
  },
  pause: ({session, interrupted}) =>
    `Paused ${session ? `the tree of ${label(session)}` : 'everything'}, and interrupted ${plural(interrupted, 'agent')}. ` +
    `A person lifts it with: clawd unpause${session ? ` ${session.id}` : ''}`,
  unpause: ({session}) =>
    session
      ? `${label(session)} has a fresh allowance${session.paused ? ', but everything is still paused' : ' and is not paused'}.`
      : 'The pause on everything is lifted.',
  attach: () => '',
  takeover: ({session}) => `${label(session)} is yours. Attach with: clawd attach ${session.id}`,
  release: ({session}) => `${label(session)} is its parent's again.`,
  extend: ({session}) =>
    session.deadline
      ? `${label(session)} has ${formatDuration(Date.parse(session.deadline) - Date.now())} left.`
      : 'Extended.',
  diff: ({patch}, {body}) => body(patch) || 'No changes.',
  merge: renderMerge,
  clean: ({removed, kept, pruned}) =>
    lines(
      `Removed ${plural(removed.length, 'worktree')}, and pruned ${plural(pruned, 'old session')}.`,
      kept.map(({id, path, reason}) => oneLine(`Kept ${path} (${id}): ${reason}`, 1000)),
    ),
  reload: (view, style) => lines('The settings are in force.', '', renderLimits(view, style)),
  stop: ({closed}) => `clawd has stopped${closed > 0 ? `, and ended ${plural(closed, 'session')}` : ''}.`,
};

/** A reply in words, for a person or a model. */
export const renderReply = <V extends Verb>(verb: V, reply: Reply<V>, style: Style): string =>
  renderers[verb](reply, style);
