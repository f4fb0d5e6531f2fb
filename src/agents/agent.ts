import type {Level} from '../model/permissions.js';
import type {Activity, Environment, Usage} from '../model/session.js';

/** Everything that an adapter needs to write a command line. No field may become a flag by its content. */
export type LaunchSpec = {
  id: string;
  title: string;
  cwd: string;
  /** The session's own folder, which exists. An adapter may keep files there. */
  folder: string;
  /** The absolute path of the `clawd` that hooks and MCP servers must run. */
  launcher: string;
  /** The environment that the session will get. */
  env: Environment;
  /** The first prompt. It starts with fixed words and fits in an argument. A root may have none. */
  brief: string | null;
  /** Holds the brief with the whole task, however long. */
  briefFile: string;
  /** Standing instructions on how to dispatch, for a session that may. */
  instructions: string | null;
  model: string | null;
  /** Null leaves it to the user's own settings. */
  permissions: Level | null;
  /** The conversation to continue. */
  resume: string | null;
  subagentLimit: number;
};

export type Launch = {
  /** What follows the binary and the user's extra arguments. */
  args: string[];
  env?: Environment;
  /** The conversation's id, where clawd can choose it. */
  conversation?: string;
  /** The first prompt, where the command line cannot carry it. It is delivered like any other message. */
  briefAsMessage?: string;
};

/** What an agent has told about itself. A field that is absent has not changed. */
export type Signal = {
  activity?: Activity;
  /** What it asks for, with `needs_input`. */
  waitingFor?: string | null;
  /** With `idle`: a command of its own is still running, and its end will wake the agent. */
  background?: boolean;
  permissions?: Level;
  conversation?: string;
  transcript?: string;
  lastWords?: string;
};

export type WatchSpec = Pick<LaunchSpec, 'cwd' | 'folder' | 'env'> & {
  /** The process in the pane. It may have been running since before this supervisor started. */
  pid: number;
  startedAt: number;
  conversation: string | null;
  /** The binary and extra arguments from the settings, where they set any. */
  command?: readonly string[];
  report: (signal: Signal) => void;
};

export type Watcher = {
  /** Reports at once whatever is not yet reported. Called before the gate reads the session's level. */
  refresh: () => void;
  /** Receives the pane's title when it changes, if the agent has `usesTitle`. */
  title?: (title: string) => void;
  /**
   * Hands a message to the agent's own channel, which leaves drafts and dialogs alone; false means "not now".
   * Without one, clawd types the message when the agent is idle and nobody is near. It may come and go while the
   * agent runs, so look for it at each delivery.
   */
  deliver?: (text: string) => Promise<boolean>;
  close: () => void;
};

/** Reads on from where it stopped, and gives the totals so far for each model. */
export type UsageReader = (transcripts: readonly string[]) => Promise<Map<string, Usage>>;

export type Agent = {
  /** Also the name of its binary. */
  name: string;
  /** The version that `npm run test:agents` runs. */
  tested: string;
  /** How it reaches clawd, and so the terms in which its brief is written. */
  speaks: 'cli' | 'mcp';
  /** Variables that it sets for its commands and that mark a caller as this agent. */
  marks: readonly string[];
  /** Variables that describe one running conversation, and so never reach a child. Includes `marks`. */
  identity: readonly string[];
  usesTitle: boolean;
  /** The tmux keys that stop a turn. They are sent only while it is working. */
  interruptKeys: readonly string[];
  launch: (spec: LaunchSpec) => Launch;
  watch: (spec: WatchSpec) => Watcher;
  /** Counts what was billed at or after `since`. */
  usage?: (since: number) => UsageReader;
  /** The user's rule that forbids this agent to read `file`, or makes it ask first; null if there is none. */
  readRule?: (file: string, where: Pick<LaunchSpec, 'cwd' | 'env'>) => string | null;
};
