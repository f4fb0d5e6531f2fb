import type {Level} from './permissions.js';

export type Environment = Record<string, string>;
export type Outcome = 'succeeded' | 'failed' | 'timed_out' | 'cancelled' | 'lost';
export type Activity = 'working' | 'needs_input' | 'idle' | 'unknown';

/** A pid alone can be reused; with its start time it names one process. */
export type ProcessId = {pid: number; start: string};

/** Where a session runs. An outside root has no pane, and the root shared by scripts has no process. */
export type Host = {process: ProcessId | null; pane: string | null};

/** Why a session ended, in words for its parent. */
export type Verdict = {outcome: Outcome; exitCode: number | null; reason: string | null};

export type Life =
  | {state: 'starting'}
  | {state: 'running'; host: Host}
  | {state: 'stopping'; host: Host; verdict: Verdict}
  | {state: 'ended'; verdict: Verdict; endedAt: number};

/** Working time: either it runs toward a moment, or it is held with so much left. */
export type Clock = {deadline: number} | {left: number};

export type Usage = {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** US dollars, or null where neither the agent nor the user's prices tell. */
  cost: number | null;
};

export const tokensOf = (usage: Usage | null): number =>
  usage ? usage.input + usage.output + usage.cacheRead + usage.cacheWrite : 0;

export type Worktree = {
  path: string;
  branch: string;
  /** The checkout that the session was dispatched from. */
  origin: string;
  /** The branch that its work is merged into; null if it came from a detached HEAD. */
  target: string | null;
  /** The commit that it started from. */
  base: string;
};

/** What a session changed in its worktree. `commits` names only the newest. */
export type Changes = {commits: string[]; commitCount: number; files: number; added: number; removed: number};

/** What a root and everything below it have spent since a person last renewed the allowance. */
export type Account = {
  dispatches: number;
  tokens: number;
  paused: 'asked' | 'budget' | null;
};

/** A result as the state file holds it. The whole text is in the session's folder. */
export type Report = {failed: boolean; headline: string; request: string; at: number};

export type Envelope = {
  id: string;
  /** `said` is a session's or the person's own words. The rest are clawd's, about a child or to a child. */
  kind: 'said' | 'ended' | 'stalled' | 'needs_input' | 'takeover' | 'reminder';
  /** The session that sent it or that it is about; null for the person and for reminders. */
  from: string | null;
};

/** Things that happen at most once in a run of a session. */
export type Flag =
  | 'warned' // told that its deadline is near
  | 'planOverdue'
  | 'reminded' // told that it went idle with no result
  | 'stalled'
  | 'keptOpen' // reported while a person was at work in it
  | 'interrupted' // by the brake, and so owed a word when that lifts
  | 'overBudget'
  | 'announced' // its parent has been sent word of its end
  | 'closing'; // clawd is ending it, as opposed to its exiting by itself

export type Session = {
  id: string;
  title: string;
  /** An agent's name, `command` for a plain command, or `person` for a person's outside root. */
  agent: string;
  /** For a root that clawd did not start, what identifies its caller. */
  outside: string | null;
  parent: string | null;
  root: string;
  depth: number;
  cwd: string;
  /** The main checkout of the repository that `cwd` is in. */
  repository: string | null;
  branch: string | null;
  life: Life;
  /** 1, and one more for each resume. */
  run: number;
  createdAt: number;
  startedAt: number;
  /** The request that opened this run, so that a retry finds it. */
  request: string | null;
  /** The caller's `--key`, with a digest of what it asked for. */
  key: {name: string; digest: string} | null;
  /** A digest of the random value in the session's environment. */
  marker: string | null;
  model: string | null;
  /** Its current level; null where the user's own settings decide and the agent has not told. */
  permissions: Level | null;
  /** The working time granted to each run, and what remains of it. Roots have neither. */
  timeout: number | null;
  clock: Clock | null;
  activity: Activity;
  waitingFor: string | null;
  /** The agent's own id for its conversation, and the files that record it. */
  conversation: string | null;
  transcripts: string[];
  plan: string | null;
  report: Report | null;
  /** The last line of its last words, once it has ended. */
  lastLine: string | null;
  /** Whether its parent has yet to collect how it ended. */
  unread: boolean;
  /** Its messages that are not yet delivered. Their text is in its folder. */
  pending: Envelope[];
  /** The last few requests that must not act on it twice. */
  applied: string[];
  flags: Flag[];
  typedAt: number | null;
  /** When it is stopped at the latest, now that it has reported, handed off or run over budget. */
  leaveAt: number | null;
  /** When it sent its recent messages. */
  sent: number[];
  takenOver: boolean;
  handedTo: string | null;
  claims: string[];
  worktree: Worktree | null;
  changes: Changes | null;
  usage: Usage | null;
  subagents: {running: number; refused: number} | null;
  /** Only a root has one. */
  account: Account | null;
};

export const plainCommand = 'command';
export const person = 'person';

export const isLive = (session: Session): boolean => session.life.state !== 'ended';

export const byAge = (left: Session, right: Session): number => left.createdAt - right.createdAt;

export const has = (session: Session, flag: Flag): boolean => session.flags.includes(flag);

export const withFlag = (session: Session, flag: Flag): Pick<Session, 'flags'> => ({
  flags: has(session, flag) ? session.flags : [...session.flags, flag],
});

export const withoutFlag = (session: Session, flag: Flag): Pick<Session, 'flags'> => ({
  flags: session.flags.filter((other) => other !== flag),
});

export const withApplied = ({applied}: Session, request: string): Pick<Session, 'applied'> => ({
  applied: [...applied.slice(-7), request],
});

/** Whether it runs an agent in a window of clawd's. */
export const isAgent = (session: Session): boolean => session.outside === null && session.agent !== plainCommand;

/** A session's name in a sentence. */
export const label = ({id, title}: Pick<Session, 'id' | 'title'>): string => `"${title}" (${id})`;

export const hostOf = ({life}: Session): Host | null => ('host' in life ? life.host : null);

/** Whether a `wait` has its answer: the session has ended, or has reported and stays open for a person. */
export const isSettled = (session: Session): boolean => !isLive(session) || has(session, 'keptOpen');

export const verdictOf = ({life}: Session): Verdict | null => ('verdict' in life ? life.verdict : null);

/** Its own word on how it ended, or else clawd's. */
export const lastWordOn = (session: Session): string | null =>
  session.report?.headline ?? verdictOf(session)?.reason ?? null;

/** The outcome, as soon as it is decided. A report decides it, whatever happens afterwards. */
export const outcomeOf = (session: Session): Outcome | null => {
  if (session.report) return session.report.failed ? 'failed' : 'succeeded';
  return verdictOf(session)?.outcome ?? null;
};

export const freshAccount: Account = {dispatches: 0, tokens: 0, paused: null};

/** The fields that every run of a session starts with. */
export const freshRun = {
  life: {state: 'starting'},
  activity: 'unknown',
  waitingFor: null,
  plan: null,
  report: null,
  lastLine: null,
  unread: false,
  flags: [],
  typedAt: null,
  leaveAt: null,
  takenOver: false,
  subagents: null,
} satisfies Partial<Session>;

export const createSession = (
  fields: Pick<Session, 'id' | 'title' | 'agent' | 'cwd'> & Partial<Session>,
  parent: Session | null,
  now: number,
): Session => ({
  ...freshRun,
  outside: null,
  parent: parent?.id ?? null,
  root: parent?.root ?? fields.id,
  depth: parent ? parent.depth + 1 : 0,
  repository: null,
  branch: null,
  run: 1,
  createdAt: now,
  startedAt: now,
  request: null,
  key: null,
  marker: null,
  model: null,
  permissions: null,
  timeout: null,
  clock: null,
  conversation: null,
  transcripts: [],
  pending: [],
  applied: [],
  sent: [],
  handedTo: null,
  claims: [],
  worktree: null,
  changes: null,
  usage: null,
  account: parent ? null : freshAccount,
  ...fields,
});
