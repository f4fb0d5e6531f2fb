import {setTimeout as sleep} from 'node:timers/promises';
import {speechOf} from '../../agents/resolve.js';
import {
  type Envelope,
  has,
  isAgent,
  isSettled,
  label,
  lastWordOn,
  outcomeOf,
  type Session,
  withFlag,
} from '../../model/session.js';
import {printable} from '../../model/text.js';
import type {Message} from '../../protocol/views.js';
import {type Core, inBackground} from '../core.js';
import {isHeld} from './brake.js';
import {post, take, waitingFor} from './mailbox.js';
import {typeMessage} from './typing.js';

const retryAfter = 1000;

const endNotice = (child: Session, parent: Session): string => {
  const how = lastWordOn(child) ?? child.lastLine;
  const read = speechOf(parent.agent) === 'mcp' ? 'the tool mcp__clawd__wait' : `\`clawd wait ${child.id}\``;
  const outcome = outcomeOf(child)?.replace('_', ' ');
  return `Your child ${label(child)} has ended (${outcome})${how ? `: ${how}` : '.'}\nGet all of it with ${read}.`;
};

/** One notice for each child whose end no `wait` is about to report. */
const announceEndings = async (core: Core, parent: Session): Promise<void> => {
  const {store} = core;
  const awaited = (child: Session): boolean =>
    [...core.waiters].some(({owner, ids}) => owner === parent.id && ids.has(child.id));
  for (const child of store.childrenOf(parent.id)) {
    if (!child.unread || !isSettled(child) || has(child, 'announced') || awaited(child)) continue;
    await post(core, parent.id, {
      id: `${child.id}-${child.run}`,
      kind: 'ended',
      from: child.id,
      text: endNotice(child, parent),
    });
    store.update(child.id, (now) => (now.run === child.run ? withFlag(now, 'announced') : {}));
  }
};

/** A `wait` returns for these kinds. */
export const wakesWaiter = ({kind}: Envelope): boolean => kind !== 'ended' && kind !== 'takeover';

const toPush = (core: Core, session: Session): Envelope[] => {
  const waiting = [...core.waiters].some(({owner}) => owner === session.id);
  // A parent can do nothing about a dialog, so that is not worth waking it for.
  return waitingFor(core, session).filter(
    (envelope) => envelope.kind !== 'needs_input' && !(waiting && wakesWaiter(envelope)),
  );
};

/** It starts with fixed words and holds no control character, so no agent takes it for a command. */
const compose = ({store}: Core, to: Session, messages: Message[]): string =>
  messages
    .map(({kind, from, text}) => {
      const sender = from === null ? undefined : store.get(from);
      const name = sender ? `${sender.id === to.parent ? 'your parent ' : ''}${label(sender)}` : 'the person';
      return `[clawd] ${kind === 'said' ? `Message from ${name}: ` : ''}${printable(text)}`;
    })
    .join('\n\n');

/** Gives false if something is left that could not be delivered now. */
const deliver = async (core: Core, id: string): Promise<boolean> => {
  const parent = core.store.get(id);
  if (parent?.life.state !== 'running' || !isAgent(parent)) return true;
  await announceEndings(core, parent);
  const session = core.store.require(id);
  const watcher = core.runtimes.get(id)?.watcher;
  const envelopes = toPush(core, session);
  const leaving = session.handedTo !== null && session.leaveAt !== null;
  // One whose state is unknown is looked at again when that changes.
  const reachable = watcher && (watcher.deliver || session.activity === 'idle');
  if (!reachable || envelopes.length === 0 || isHeld(core, session) || leaving) return true;
  const {messages, settle} = take(core, id, envelopes);
  const text = compose(core, session, messages);
  const delivered = await (watcher.deliver?.(text) ?? typeMessage(core, session, text)).catch(() => false);
  settle(delivered);
  return delivered;
};

/** Hands each session its messages as soon as it can take them. */
export const deliverMessages = (core: Core): void => {
  const again = new Map<string, boolean>();
  const retries = new Set<string>();
  const serve = async (id: string): Promise<void> => {
    let done = true;
    try {
      do {
        again.set(id, false);
        done = await deliver(core, id);
      } while (again.get(id));
    } finally {
      again.delete(id);
    }
    if (done || retries.has(id)) return;
    retries.add(id);
    await sleep(retryAfter);
    retries.delete(id);
    consider(id);
  };
  const consider = (id: string | null): void => {
    if (id === null) return;
    if (again.has(id)) again.set(id, true);
    else inBackground(core, serve(id));
  };
  const considerAll = (): void => {
    for (const {id} of core.store.live()) consider(id);
  };
  core.store.subscribe((changes) => {
    for (const {after} of changes) {
      if (after.unread) consider(after.parent);
    }
    for (const {id, pending} of core.store.live()) if (pending.length > 0) consider(id);
  });
  core.signals.on('waited', consider);
  considerAll();
};
