import {notAllowed} from '../../gate/authority.js';
import {isTypedIn} from '../../model/clock.js';
import {ClawdError, fromFailure} from '../../model/errors.js';
import {label, type Session} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {results} from '../../store/session-files.js';
import {leave} from '../care/deadlines.js';
import {type Call, type Handler, logEvent} from '../core.js';
import {viewOf} from '../views.js';

/** How long a session that has reported may take to end its turn. */
const windUp = 5000;

const ownSession = ({caller}: Pick<Call, 'caller'>, verb: string): Session => {
  if (caller.kind === 'session') return caller.session;
  throw fromFailure(notAllowed(`"${verb}" is for a session that clawd started, and this call comes from outside.`));
};

export const note: Handler<'note'> = async (call) => {
  const {core, args} = call;
  const {id, plan: before} = ownSession(call, 'note');
  const session = core.store.update(id, {plan: oneLine(args.text, 500)});
  await core.store.commitOrUndo(() => core.store.update(id, {plan: before}));
  logEvent(core, 'plan', session, `plans: ${session.plan}`);
  return {session: viewOf(core, id)};
};

/** Reports that are being written, so that a second one cannot overwrite the first. */
const writing = new Map<string, Promise<unknown>>();

const record = async ({core, args, context}: Call<'done'>, id: string): Promise<void> => {
  const {store} = core;
  const checkOpen = (): Session => {
    const session = store.require(id);
    if (session.report)
      throw new ClawdError('wrong_state', `${label(session)} has reported already, and that result stands.`);
    if (session.life.state === 'running') return session;
    throw new ClawdError('wrong_state', `${label(session)} is being stopped, so this result comes too late.`);
  };
  const {summary = '', left = null, failed = false} = args;
  await results.write(core.paths, checkOpen(), {summary, left});
  const {leaveAt} = checkOpen();
  const now = Date.now();
  store.update(id, {
    report: {failed, headline: oneLine(summary, 200), request: context.request, at: now},
    leaveAt: now + windUp,
  });
  await store.commitOrUndo(() => store.update(id, {report: null, leaveAt}));
};

export const done: Handler<'done'> = async (call) => {
  const {core, context} = call;
  const {id} = ownSession(call, 'done');
  while (writing.has(id)) await writing.get(id)?.catch(() => {});
  if (core.store.require(id).report?.request !== context.request) {
    const written = record(call, id).finally(() => writing.delete(id));
    writing.set(id, written);
    await written;
  }
  const session = core.store.require(id);
  if (session.leaveAt !== null && (session.takenOver || isTypedIn(session, Date.now()))) leave(core, id);
  return {session: viewOf(core, id)};
};
