import type {Limits} from '../model/limits.js';
import type {Reply} from './replies.js';
import type {Args, Verb} from './requests.js';
import type {LogEvent, Meters, SessionView, Stray} from './views.js';

export type Overview = {
  /** What `ls` gives: the live sessions, their ancestors and the recently ended, parents before their children. */
  sessions: SessionView[];
  /** The latest events, oldest first. */
  events: readonly LogEvent[];
  meters: Meters;
  limits: Limits;
  paused: boolean;
  strays: Stray[];
};

/** The terminal that last used the dashboard. */
export type Viewer = {
  cwd: string;
  home: string;
  /** The agents that it can start, the default first. */
  agents: string[];
  shell: string;
  colour: boolean;
  /** The keys that work while attached, in tmux notation. */
  keys: {back: string; next: string};
};

/** The exit status of a terminal's tmux client when the person has asked for the demo. */
export const wantsDemo = 42;

/** All that the dashboard may know and do. It acts as the person at the terminal, through the same gate. */
export type Desk = {
  ask: <V extends Verb>(verb: V, args: Args<V>) => Promise<Reply<V>>;
  overview: () => Overview;
  /** Calls back, at most once in a turn of the event loop, when the overview or `viewer()` may have changed. */
  subscribe: (listener: () => void) => () => void;
  /** Null while no terminal shows the dashboard. */
  viewer: () => Viewer | null;
  /** The visible screen of a live session, with its colours and not yet made safe. */
  screen: (id: string) => Promise<string>;
  /** Switches the terminal to a session's window. */
  attach: (id: string) => Promise<void>;
  /** Gives the terminal back to its shell. */
  detach: () => Promise<void>;
  /** Lends the terminal to the demo, and takes it back afterwards. */
  demo: () => Promise<void>;
  /** Records a fault in a view. */
  fault: (error: unknown) => void;
};
