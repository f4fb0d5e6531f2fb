import {maySend} from '../../gate/authority.js';
import {inWindow, secondsToWait} from '../../gate/rate.js';
import {minute} from '../../model/duration.js';
import {ClawdError} from '../../model/errors.js';
import {isAgent, isLive, label, type Session} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {readMessages} from '../../store/session-files.js';
import {post, take, waitingFor} from '../care/mailbox.js';
import {type Call, enforce, type Handler, logEvent} from '../core.js';
import {findSession} from '../find.js';
import {nameOf} from '../identify.js';
import {viewOf} from '../views.js';
import {badRequest} from './wish.js';

/** For each sender, so that two agents cannot keep each other awake for ever. */
const rate = {messages: 20, window: 10 * minute};
const mostUndelivered = 100;

const recipientOf = ({core, caller, args}: Call<'send'>): Session => {
  if (args.id !== 'parent') return findSession(core, args.id);
  if (!caller.session?.parent) throw badRequest('You have no parent. Give the id of a session.');
  return core.store.require(caller.session.parent);
};

const checkRoom = ({core, caller}: Call<'send'>, to: Session): void => {
  if (to.pending.length >= mostUndelivered) {
    throw new ClawdError(
      'rate_limited',
      `${label(to)} has ${mostUndelivered} messages unread. Wait until it reads them.`,
      60,
    );
  }
  if (caller.kind === 'person' || !caller.session) return;
  const now = Date.now();
  const {id, sent} = core.store.require(caller.session.id);
  const wait = secondsToWait(sent, rate.messages, rate.window, now);
  if (wait > 0) {
    const rule = `You have sent ${rate.messages} messages in ${rate.window / minute} minutes, the limit`;
    throw new ClawdError('rate_limited', `${rule}. Go on with the work; the next may go in ${wait}s.`, wait);
  }
  core.store.update(id, {sent: [...inWindow(sent, rate.window, now), now]});
};

export const send: Handler<'send'> = async (call) => {
  const {core, caller, args, context} = call;
  const to = recipientOf(call);
  enforce(maySend(caller, to, core.store.get));
  const isRepeat = to.applied.includes(context.request);
  if (!isRepeat && (!isLive(to) || to.life.state === 'stopping')) {
    const instead =
      to.id === caller.session?.parent
        ? 'Put it in your result; only the person can resume your parent.'
        : isAgent(to)
          ? `To continue it, use resume: clawd resume ${to.id} "TEXT"`
          : 'It ran no agent, so resume cannot continue it either.';
    throw new ClawdError('wrong_state', `${label(to)} has ended. ${instead}`);
  }
  if (!isRepeat) checkRoom(call, to);
  const from = caller.kind === 'person' ? null : (caller.session?.id ?? null);
  const message = await post(core, to.id, {id: context.request, kind: 'said', from, text: args.text});
  logEvent(core, 'message', to, `message from ${nameOf(caller)}: ${oneLine(args.text, 200)}`);
  return {session: viewOf(core, to.id), message};
};

export const inbox: Handler<'inbox'> = ({core, caller: {session}, args, afterReply}) => {
  if (!session) return {messages: []};
  const {messages, settle} = take(core, session.id, waitingFor(core, session));
  afterReply(settle);
  return {messages: args.all ? readMessages(core.paths, session.id) : messages};
};
