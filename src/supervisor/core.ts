import type {EventEmitter} from 'node:events';
import type {Watcher} from '../agents/agent.js';
import type {Paths} from '../config/paths.js';
import type {Settings} from '../config/schema.js';
import type {Caller} from '../gate/caller.js';
import {type Failure, fromFailure, messageOf} from '../model/errors.js';
import type {Session} from '../model/session.js';
import type {Context} from '../protocol/frames.js';
import type {Reply} from '../protocol/replies.js';
import type {Args, Verb} from '../protocol/requests.js';
import type {EventType} from '../protocol/views.js';
import type {EventLog} from '../store/event-log.js';
import type {Store} from '../store/store.js';
import type {Control} from '../tmux/control.js';
import type {Server} from '../tmux/server-record.js';

/** What is known of a live session's window, and need not survive a restart. */
export type Runtime = {
  window: string;
  watcher: Watcher | null;
  lastWords: string | null;
  /** Whether it is idle with a command of its own still running. */
  background: boolean;
  /** When its latest turn began. What a person typed after that may be a draft. */
  turnAt: number;
  release: () => void;
};

/** A `wait` in progress. `owner` is the session that it takes messages for. */
export type Waiter = {owner: string | null; ids: ReadonlySet<string>};

export type Signals = {
  /** Every few seconds while a session is live, and never otherwise. */
  tick: [];
  settings: [];
  /** A `wait` by this session has returned. */
  waited: [owner: string];
  /** A terminal is about to show the dashboard. */
  attaching: [];
  /** Everything has ended; the owner is to take the server down and exit. */
  stopped: [];
};

/** What the parts of the supervisor share. */
export type Core = {
  paths: Paths;
  server: Server;
  store: Store;
  events: EventLog;
  tmux: Control;
  settings: Settings;
  signals: EventEmitter<Signals>;
  runtimes: Map<string, Runtime>;
  /** By session: from its admission until it runs, and from its stop until it has ended. */
  launches: Map<string, Promise<unknown>>;
  stops: Map<string, Promise<void>>;
  /** Windows that tmux has been asked for, and whose panes are not yet on record. */
  opening: Set<Promise<unknown>>;
  waiters: Set<Waiter>;
  /** Ids of the messages that are being handed over right now. */
  delivering: Set<string>;
  shuttingDown: boolean;
};

export type Call<V extends Verb = Verb> = {
  core: Core;
  caller: Caller;
  args: Args<V>;
  context: Context;
  /** Resolves when the caller has gone away. */
  gone: Promise<void>;
  progress: (value: unknown) => void;
  /** Runs once the reply has been written out, or the caller has gone without it. */
  afterReply: (then: (received: boolean) => void) => void;
};

export type Handler<V extends Verb> = (call: Call<V>) => Reply<V> | Promise<Reply<V>>;

export const enforce = (refusal: Failure | null): void => {
  if (refusal) throw fromFailure(refusal);
};

export const logEvent = ({events}: Core, type: EventType, session: Session | null, text: string): void =>
  events.add({type, session: session?.id ?? null, who: session?.title ?? 'clawd', text});

export const logFault = (core: Core, error: unknown): void => logEvent(core, 'fault', null, messageOf(error));

/** For work that nobody waits for. */
export const inBackground = (core: Core, work: Promise<unknown>): void =>
  void work.catch((error: unknown) => logFault(core, error));

/** Resolves once the windows that are being opened now have their panes on record. */
export const windowsOpened = async ({opening}: Core): Promise<void> => {
  await Promise.allSettled(opening);
};
