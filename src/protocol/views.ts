import type {ErrorCode} from '../model/errors.js';
import type {Limits} from '../model/limits.js';
import type {Envelope, Life, Outcome, Session} from '../model/session.js';

export type Result = {summary: string; left: string | null};

/** A session as every front end sees it. Times are ISO 8601. */
export type SessionView = Pick<
  Session,
  | 'id'
  | 'title'
  | 'agent'
  | 'parent'
  | 'root'
  | 'depth'
  | 'cwd'
  | 'repository'
  | 'branch'
  | 'run'
  | 'model'
  | 'permissions'
  | 'activity'
  | 'waitingFor'
  | 'conversation'
  | 'plan'
  | 'unread'
  | 'takenOver'
  | 'handedTo'
  | 'claims'
  | 'worktree'
  | 'changes'
  | 'usage'
  | 'subagents'
  | 'account'
> & {
  pid: number | null;
  state: Life['state'];
  outcome: Outcome | null;
  exitCode: number | null;
  /** Why it ended, where the outcome does not say it all. */
  reason: string | null;
  /** Whole in `show` and `wait`; elsewhere the start of the summary. */
  result: Result | null;
  startedAt: string;
  deadline: string | null;
  /** Whether the deadline is moving away, because the session is not using working time. */
  clockHeld: boolean;
  endedAt: string | null;
  outside: boolean;
  /** Live, with a parent that has ended. */
  orphan: boolean;
  paused: boolean;
  stalled: boolean;
  planOverdue: boolean;
  liveChildren: number;
  undelivered: number;
};

/** What `show` and `wait` add. */
export type SessionDetail = SessionView & {
  /** What it last said or printed, if it has stalled or ended with no result. */
  lastWords: string | null;
  resumable: boolean;
  earlierResults: Result[];
  /** Files that changed while a session with claims ran, and that nobody had claimed. */
  unclaimed: string[];
};

export type Message = Envelope & {at: string; text: string};

export type EventType =
  | 'started'
  | 'refused'
  | 'ended'
  | 'plan'
  | 'message'
  | 'needs_input'
  | 'stalled'
  | 'tree_finished'
  | 'over_budget'
  | 'control'
  | 'fault';

export type LogEvent = {
  /** Stays the same while repeats fold into `count`. */
  seq: number;
  at: string;
  type: EventType;
  /** The session that it concerns; for a refusal, the one that asked. */
  session: string | null;
  /** That session's title, or who else it was. */
  who: string;
  text: string;
  code?: ErrorCode;
  count: number;
};

export type Meter = {used: number; limit: number};

export type Meters = {slots: Meter; rate: Meter; roots: Meter};

export type Stray = {pid: number; name: string};

export type LimitsView = {
  limits: Limits;
  /** Null with no supervisor. `children`, `dispatches`, `tokens` and `subagents` are those of the busiest. */
  use: Record<'children' | 'total' | 'rate' | 'depth' | 'roots' | 'subagents' | 'dispatches' | 'tokens', number> | null;
  worstCase: {sessions: number; subagents: number; agentHours: number; text: string[]};
  /** The most dispatched sessions at once in each minute of the last hour, oldest first. */
  timeline: number[];
};
