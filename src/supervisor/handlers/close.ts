import {setTimeout as sleep} from 'node:timers/promises';
import {mayActOn} from '../../gate/authority.js';
import {formatDuration} from '../../model/duration.js';
import {ClawdError} from '../../model/errors.js';
import {isLive, label, type Session, type Verdict} from '../../model/session.js';
import {plural} from '../../model/text.js';
import {inTreeOrder} from '../../model/tree.js';
import {grace} from '../../os/terminate.js';
import {type Core, enforce, type Handler, logEvent} from '../core.js';
import {findSession} from '../find.js';
import {nameOf} from '../identify.js';
import {endStrays} from '../life/members.js';
import {stopSession} from '../life/stop.js';
import {viewOf} from '../views.js';
import {markRead} from './wait.js';
import {badRequest} from './wish.js';

/** What a close takes with it. A session that the person has taken over stays, with all below it. */
const cascadeOf = (core: Core, id: string): Session[] =>
  core.store
    .childrenOf(id)
    .filter((child) => !(isLive(child) && child.takenOver))
    .flatMap((child) => [...(isLive(child) ? [child] : []), ...cascadeOf(core, child.id)]);

const needsConsent = (heading: string, sessions: Session[], choice: string): ClawdError => {
  const lines = sessions.map((session) => {
    const age = formatDuration(Date.now() - session.startedAt);
    return `  ${label(session)}, running ${age}${session.plan ? `, plan: ${session.plan}` : ''}`;
  });
  return new ClawdError('has_children', [heading, ...lines, choice].join('\n'));
};

/** A process that cannot be killed keeps its slot, but not the caller. */
const untilDone = (work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, sleep(5 * grace, undefined, {ref: false})]);

const stopAll = (core: Core, sessions: Session[], reason: string): Promise<unknown> => {
  const verdict: Verdict = {outcome: 'cancelled', exitCode: null, reason};
  return untilDone(Promise.all(sessions.map(({id}) => stopSession(core, id, verdict))));
};

export const close: Handler<'close'> = async (call) => {
  const {core, caller, args} = call;
  const target = findSession(core, args.id);
  enforce(mayActOn(caller, target, core.store.get));
  if (args.yes && args.keepChildren) throw badRequest('Give --yes or --keep-children, not both.');
  const below = args.keepChildren ? [] : cascadeOf(core, target.id);
  if (below.length > 0 && !args.yes) {
    const heading = `Closing ${label(target)} would also end ${plural(below.length, 'live session')}:`;
    throw needsConsent(heading, below, 'Add --yes to end them too, or --keep-children to let them go on.');
  }
  const closing = [...(isLive(target) ? [target] : []), ...below];
  const byParent = caller.session?.id === target.parent;
  const reason =
    caller.kind === 'person' && !byParent
      ? 'The person closed it. Do not retry it or start a replacement unless they ask.'
      : `It was closed by ${nameOf(caller)}.`;
  await stopAll(core, closing, reason);
  // Whoever closed it knows how it ended, unless it had reported.
  const unreported = closing.flatMap(({id}) => core.store.get(id) ?? []).filter(({report}) => !report);
  markRead(call, unreported, true);
  return {session: viewOf(core, target.id), closed: closing.map(({id}) => id)};
};

export const stop: Handler<'stop'> = async ({core, args, progress, afterReply}) => {
  const windowed = inTreeOrder(core.store.live()).filter((session) => session.outside === null);
  if (windowed.length > 0 && !args.yes) {
    throw needsConsent(
      `Stopping would end ${plural(windowed.length, 'live session')}:`,
      windowed,
      'Add --yes to end them.',
    );
  }
  core.shuttingDown = true;
  // This tells the caller that the supervisor is not hung, and whose exit to wait for.
  progress(process.pid);
  afterReply(() => core.signals.emit('stopped'));
  logEvent(core, 'control', null, 'stopped by the person');
  await Promise.all([stopAll(core, windowed, 'The person stopped clawd.'), untilDone(endStrays(core))]);
  await untilDone(endStrays(core));
  await core.store.save();
  return {closed: windowed.length};
};
