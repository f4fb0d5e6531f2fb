/** Every error code, with the exit status that a command gives for it. */
export const exitCodes = {
  internal: 1,
  not_found: 1,
  store_failed: 1,
  launch_failed: 1,
  wrong_state: 1,
  git_failed: 1,
  merge_conflict: 1,
  bad_request: 2,
  too_large: 2,
  unreachable: 69,
  paused: 75,
  parent_full: 75,
  machine_full: 75,
  roots_full: 75,
  rate_limited: 75,
  claim_conflict: 75,
  low_memory: 75,
  unknown_caller: 77,
  not_allowed: 77,
  depth_exceeded: 77,
  over_budget: 77,
  has_children: 77,
} as const;

export type ErrorCode = keyof typeof exitCodes;

/** An error as it travels and as `--json` prints it. `retryAfter` is in seconds. */
export type Failure = {code: ErrorCode; message: string; retryAfter?: number};

/** A failure that is meant for the caller: the message names the bad value and the next step. */
export class ClawdError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly retryAfter?: number,
  ) {
    super(message);
    this.name = 'ClawdError';
  }

  // Each bundle has its own copy of this class, and errors cross from one to another.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === 'ClawdError';
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system error, such as ENOENT. */
export const errnoOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const toFailure = (error: unknown): Failure =>
  error instanceof ClawdError
    ? {code: error.code, message: error.message, retryAfter: error.retryAfter}
    : {code: 'internal', message: messageOf(error)};

export const fromFailure = ({code, message, retryAfter}: Failure): ClawdError =>
  new ClawdError(code, message, retryAfter);

/** Whether a limit or a rule said no, as opposed to a mistake or a fault. */
export const isRefusal = (code: ErrorCode): boolean => exitCodes[code] >= 75;
