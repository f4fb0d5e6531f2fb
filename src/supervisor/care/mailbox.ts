import {randomUUID} from 'node:crypto';
import {type Envelope, has, isSettled, type Session, withApplied} from '../../model/session.js';
import type {Message} from '../../protocol/views.js';
import {appendMessage, readMessages} from '../../store/session-files.js';
import {type Core, inBackground} from '../core.js';

/** Whether a message is still worth its reader's turn. A notice about a child lapses when the child moves on. */
const isCurrent = ({store}: Core, to: Session, {kind, from}: Envelope): boolean => {
  if (kind === 'said' || kind === 'takeover') return true;
  if (kind === 'reminder') return !to.takenOver && to.report === null;
  const child = from === null ? undefined : store.get(from);
  if (!child) return false;
  if (kind === 'ended') return child.unread && isSettled(child);
  return (
    child.life.state === 'running' && (kind === 'stalled' ? has(child, 'stalled') : child.activity === 'needs_input')
  );
};

/** The messages that wait for a session, less those on their way to it. */
export const waitingFor = (core: Core, session: Session): Envelope[] =>
  session.pending.filter((envelope) => !core.delivering.has(envelope.id) && isCurrent(core, session, envelope));

/** Stores a message. When this resolves, the message survives a crash; posting the same id again does nothing. */
export const post = async (core: Core, to: string, fields: Omit<Message, 'at'>): Promise<Message> => {
  const {store} = core;
  const {id, kind, from} = fields;
  const message = {...fields, at: new Date().toISOString()};
  await appendMessage(core.paths, to, message);
  if (!store.require(to).applied.includes(id)) {
    store.update(to, (session) => ({
      pending: [...session.pending.filter((envelope) => isCurrent(core, session, envelope)), {id, kind, from}],
      ...withApplied(session, id),
    }));
  }
  const withdraw = (): Session =>
    store.update(to, ({pending}) => ({pending: pending.filter((envelope) => envelope.id !== id)}));
  // A notice can still go out from memory. A sender is told that the message failed, so it must not arrive.
  await (kind === 'said' ? store.commitOrUndo(withdraw) : store.save());
  return message;
};

/** clawd's own words to a session. */
export const remind = (core: Core, {id}: Session, text: string): void =>
  inBackground(core, post(core, id, {id: randomUUID(), kind: 'reminder', from: null, text}));

/** clawd's own words to a session's parent, if that is still there to hear them. */
export const tellParent = (core: Core, child: Session, kind: Envelope['kind'], text: string): void => {
  if (child.parent === null || core.store.get(child.parent)?.life.state !== 'running') return;
  inBackground(core, post(core, child.parent, {id: randomUUID(), kind, from: child.id, text}));
};

/**
 * Takes messages out for one way of delivery, so that no other takes them too. `settle` must be called: they are
 * then delivered, or wait again.
 */
export const take = (
  core: Core,
  to: string,
  envelopes: readonly Envelope[],
): {messages: Message[]; settle: (delivered: boolean) => void} => {
  const ids = new Set(envelopes.map(({id}) => id));
  const messages = ids.size === 0 ? [] : readMessages(core.paths, to).filter(({id}) => ids.has(id));
  for (const id of ids) core.delivering.add(id);
  const settle = (delivered: boolean): void => {
    for (const id of ids) core.delivering.delete(id);
    if (!delivered || ids.size === 0) return;
    core.store.update(to, ({pending}) => ({pending: pending.filter(({id}) => !ids.has(id))}));
    void core.store.save();
  };
  return {messages, settle};
};
