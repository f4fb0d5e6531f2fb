import type {Level} from '../model/permissions.js';
import type {ProcessId, Session} from '../model/session.js';

/** What identifies a caller from outside, and so its root. */
export type Origin = {key: string; process: ProcessId | null};

/** An agent and what it may do unasked; null where that is unknown. */
export type CallingAgent = {name: string; level: Level | null};

/** Who is asking, as the kernel and the store tell. `session` is an outside caller's root, once it has one. */
export type Caller =
  | {kind: 'person'; session: Session | null; origin: Origin; agent: null}
  | {kind: 'agent'; session: Session | null; origin: Origin; agent: CallingAgent}
  /** `agent` is null for a plain command, unless an agent that was started inside it is calling. */
  | {kind: 'session'; session: Session; agent: CallingAgent | null}
  | {kind: 'unknown'; session: null; agent: null};
