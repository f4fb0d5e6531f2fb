import type {Changes, Usage} from '../model/session.js';
import type {Verb} from './requests.js';
import type {LimitsView, LogEvent, Message, Meters, SessionDetail, SessionView, Stray} from './views.js';

type One = {session: SessionView};
type Opened = One & {warnings: string[]};

export type Status = {
  supervisor: {pid: number; version: string; build: string; startedAt: string};
  tmux: {pid: number; socket: string};
  meters: Meters;
  paused: boolean;
  needsYou: number;
  strays: Stray[];
};

export type Waited = {
  /** `attention`: a child sent a message, needs the person or has stalled. */
  reason: 'ended' | 'plans' | 'attention' | 'timeout';
  /** With `any`, only those that have ended. */
  sessions: SessionDetail[];
  stillLive: number;
  messages: Message[];
};

export type TreeUsage = {root: string; title: string; usage: Usage | null; partial: boolean; sessions: SessionView[]};

type Replies = {
  new: Opened;
  dispatch: Opened;
  resume: Opened;
  handoff: Opened;
  wait: Waited;
  done: One;
  note: One;
  send: One & {message: Message};
  inbox: {messages: Message[]};
  /** `unread` counts the caller's ended children whose results wait for it. */
  ls: {sessions: SessionView[]; unread: number};
  show: {session: SessionDetail; messages: Message[]; brief?: string};
  logs: {text: string};
  whoami: {caller: 'person' | 'agent' | 'session'; session: SessionView | null; mayDispatch: boolean};
  limits: LimitsView;
  usage: {trees: TreeUsage[]};
  events: {events: LogEvent[]};
  status: Status;
  close: One & {closed: string[]};
  pause: {session: SessionView | null; interrupted: number};
  unpause: {session: SessionView | null};
  /** The tmux command that shows it. */
  attach: {command: string[]};
  takeover: One;
  release: One;
  extend: One;
  diff: {changes: Changes; patch: string};
  merge: One & {status: 'merged' | 'would_merge' | 'nothing' | 'resolving'; into: string; committed: string[]};
  clean: {removed: string[]; kept: Array<{id: string; path: string; reason: string}>; pruned: number};
  reload: LimitsView;
  stop: {closed: number};
};

export type Reply<V extends Verb> = Replies[V];
