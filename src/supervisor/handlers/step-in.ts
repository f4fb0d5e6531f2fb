import {addTime} from '../../model/clock.js';
import {formatDuration} from '../../model/duration.js';
import {ClawdError} from '../../model/errors.js';
import {label, type Session, withApplied, withoutFlag} from '../../model/session.js';
import {attachCommand} from '../../tmux/terminals.js';
import {tellParent} from '../care/mailbox.js';
import {type Core, type Handler, logEvent} from '../core.js';
import {findRunning} from '../find.js';
import {viewOf} from '../views.js';

const change = async ({store}: Core, session: Session, fields: Partial<Session>): Promise<void> => {
  store.update(session.id, fields);
  await store.commitOrUndo(() =>
    store.update(
      session.id,
      Object.fromEntries(Object.keys(fields).map((name) => [name, session[name as keyof Session]])),
    ),
  );
};

export const attach: Handler<'attach'> = ({core, args}) => {
  const window =
    args.id === undefined ? undefined : core.runtimes.get(findRunning(core, args.id, 'attached').id)?.window;
  if (args.id === undefined) core.signals.emit('attaching');
  return {command: attachCommand(core.tmux, core.paths, window ?? '0')};
};

const setTakenOver = async (core: Core, name: string, takenOver: boolean): Promise<string> => {
  const session = findRunning(core, name, takenOver ? 'taken over' : 'released');
  if (session.takenOver === takenOver) return session.id;
  // One that reported while it was the person's is now free to go.
  const leaveAt = !takenOver && session.report ? Date.now() : session.leaveAt;
  await change(core, session, {takenOver, leaveAt, ...withoutFlag(session, 'stalled')});
  logEvent(core, 'control', session, `${takenOver ? 'taken over' : 'released'} by the person`);
  const news = takenOver
    ? `The person has taken over your child ${label(session)}. It has no deadline now; do not close or replace it.`
    : `The person has given your child ${label(session)} back.`;
  tellParent(core, session, 'takeover', news);
  return session.id;
};

export const takeover: Handler<'takeover'> = async ({core, args}) => ({
  session: viewOf(core, await setTakenOver(core, args.id, true)),
});

export const release: Handler<'release'> = async ({core, args}) => ({
  session: viewOf(core, await setTakenOver(core, args.id, false)),
});

export const extend: Handler<'extend'> = async ({core, args, context}) => {
  const session = findRunning(core, args.id, 'extended');
  const {clock, timeout} = session;
  if (!clock || timeout === null)
    throw new ClawdError('wrong_state', `${label(session)} is a root, and has no deadline.`);
  if (!session.applied.includes(context.request)) {
    await change(core, session, {
      clock: addTime(clock, args.by),
      timeout: timeout + args.by,
      ...withoutFlag(session, 'warned'),
      ...withApplied(session, context.request),
    });
    logEvent(core, 'control', session, `given ${formatDuration(args.by)} more by the person`);
  }
  return {session: viewOf(core, session.id)};
};
