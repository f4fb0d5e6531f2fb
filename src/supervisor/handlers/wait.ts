import {ClawdError} from '../../model/errors.js';
import {has, isLive, isSettled, plainCommand, type Session} from '../../model/session.js';
import type {Waited} from '../../protocol/replies.js';
import {wakesWaiter} from '../care/delivery.js';
import {take, waitingFor} from '../care/mailbox.js';
import type {Call, Core, Handler, Waiter} from '../core.js';
import {findSession} from '../find.js';
import {needsPerson} from '../meters.js';
import {detailsOf, viewsOf} from '../views.js';
import {badRequest} from './wish.js';

/** For each session, so that one cannot use up the connections. */
const mostWaits = 256;

/** A parent hears of a dialog or a stall by a message. Anyone else who waits hears of each once, through this. */
const toldOthers = new WeakMap<object, string>();

const newlyStuck = (core: Core, owner: string | null, sessions: Session[]): boolean =>
  sessions
    .filter((session) => session.parent === null || session.parent !== owner)
    .map((session) => {
      const runtime = core.runtimes.get(session.id);
      if (!runtime || !needsPerson(session)) return false;
      const episode = `${runtime.turnAt} ${session.activity}`;
      return toldOthers.get(runtime) !== episode && Boolean(toldOthers.set(runtime, episode));
    })
    .includes(true);

const chooseSessions = ({core, caller, args}: Call<'wait'>): Session[] => {
  const me = caller.session?.id;
  if (!args.ids?.length)
    return me ? core.store.childrenOf(me).filter((child) => !isSettled(child) || child.unread) : [];
  const named = args.ids.map((name) => findSession(core, name));
  if (named.some(({id}) => id === me)) throw badRequest('A session cannot wait for itself.');
  return named;
};

const reasonToReturn = ({core, args}: Call<'wait'>, {owner}: Waiter, sessions: Session[]): Waited['reason'] | null => {
  const settled = sessions.filter(isSettled).length;
  const me = owner === null ? undefined : core.store.get(owner);
  const mail = me !== undefined && waitingFor(core, me).some(wakesWaiter);
  if (settled > 0 && (args.any || settled === sessions.length)) return 'ended';
  if (mail || newlyStuck(core, owner, sessions)) return 'attention';
  if (sessions.length === 0) return 'ended';
  // Silence never fails a session, so one whose plan is overdue is not waited for.
  const hasSpoken = (session: Session): boolean =>
    session.plan !== null || isSettled(session) || session.agent === plainCommand || has(session, 'planOverdue');
  return args.plans && sessions.every(hasSpoken) ? 'plans' : null;
};

/** Marks results as read, if this reader is the one that they were kept for. */
export const markRead = (
  {core: {store}, caller}: Pick<Call, 'core' | 'caller'>,
  sessions: Session[],
  asParent: boolean,
): void => {
  for (const {id, run} of sessions.filter(isSettled)) {
    const session = store.get(id);
    const parent = session?.parent ? store.get(session.parent) : undefined;
    if (!session?.unread || session.run !== run || !parent) continue;
    const forThem = isLive(parent) ? asParent && parent.id === caller.session?.id : caller.kind === 'person';
    if (forThem) store.update(id, {unread: false});
  }
  void store.save();
};

export const wait: Handler<'wait'> = async (call) => {
  const {core, caller, args} = call;
  const {store} = core;
  const waiter = {owner: caller.session?.id ?? null, ids: new Set(chooseSessions(call).map(({id}) => id))};
  const current = (): Session[] => [...waiter.ids].flatMap((id) => store.get(id) ?? []);
  if (caller.kind !== 'person' && [...core.waiters].filter(({owner}) => owner === waiter.owner).length >= mostWaits) {
    throw new ClawdError(
      'rate_limited',
      `You have ${mostWaits} waits open already. One wait covers all your children.`,
      60,
    );
  }
  core.waiters.add(waiter);

  let stopLooking = (): void => {};
  const reason = await new Promise<Waited['reason'] | 'gone'>((resolve) => {
    const look = (): void => {
      const found = reasonToReturn(call, waiter, current());
      if (found) resolve(found);
      else if (args.progress) call.progress(viewsOf(core, current()));
    };
    const unsubscribe = store.subscribe((changes) => {
      if (changes.length === 0 || changes.some(({after: {id}}) => waiter.ids.has(id) || id === waiter.owner)) look();
    });
    const timer =
      args.timeout === undefined ? undefined : setTimeout(resolve, Math.min(args.timeout, 2 ** 31 - 1), 'timeout');
    stopLooking = () => {
      unsubscribe();
      clearTimeout(timer);
    };
    void call.gone.then(() => resolve('gone'));
    look();
  });
  stopLooking();

  const all = current();
  const sessions = args.any && reason === 'ended' ? all.filter(isSettled) : all;
  const me = waiter.owner === null ? undefined : store.get(waiter.owner);
  const mail =
    me &&
    take(
      core,
      me.id,
      waitingFor(core, me).filter(({kind}) => kind !== 'ended'),
    );
  // Only what the caller has really been given counts as read, so a wait that is killed loses nothing.
  call.afterReply((received) => {
    mail?.settle(received);
    if (received) markRead(call, sessions, true);
    core.waiters.delete(waiter);
    if (waiter.owner !== null) core.signals.emit('waited', waiter.owner);
  });
  const reply = {
    reason: reason === 'gone' ? 'timeout' : reason,
    sessions: reason === 'gone' ? [] : detailsOf(core, sessions),
    stillLive: all.filter((session) => !isSettled(session)).length,
    messages: mail?.messages ?? [],
  };
  await store.save();
  return reply;
};
