import {formatDuration} from '../model/duration.js';
import type {ErrorCode, Failure} from '../model/errors.js';
import type {Limits} from '../model/limits.js';
import {type Account, label, plainCommand, type Session} from '../model/session.js';
import {formatCount, plural} from '../model/text.js';
import {ancestorsOf, isBelow, type Lookup} from '../model/tree.js';
import {mayAsk, notAllowed} from './authority.js';
import type {Caller} from './caller.js';
import {findConflict} from './claims.js';
import {secondsToWait} from './rate.js';

/** A wish to open a window, by any route. */
export type Opening = {
  caller: Caller;
  /** A `child` by dispatch or resume, a `root` that the person opens or resumes, or a root by `handoff`. */
  kind: 'child' | 'root' | 'handoff';
  /** The child's parent. Null for a root, and for an outside caller that has no root yet. */
  parent: Session | null;
  /** The session, if it is being resumed. */
  resumed: Session | null;
  claims: readonly string[];
};

/** Everything that the gate looks at. */
export type World = {
  now: number;
  limits: Limits;
  live: readonly Session[];
  get: Lookup;
  tickets: readonly number[];
  paused: boolean;
  /** Bytes, or null where that is not known. */
  freeMemory: number | null;
};

export const isDispatched = (session: Session): boolean => session.depth > 0;

export const isRootWindow = (session: Session): boolean => session.depth === 0 && session.outside === null;

/** Whether an admitted opening takes a place in the rate window. */
export const spendsTicket = ({kind}: Opening): boolean => kind !== 'root';

const later = (code: ErrorCode, message: string, retryAfter: number = 60): Failure => ({code, message, retryAfter});

const accountOf = ({caller, kind, parent, resumed}: Opening, {get}: World): Account | null => {
  const member = kind === 'handoff' ? caller.session : (parent ?? resumed);
  return (member && get(member.root)?.account) ?? null;
};

const checkStanding = ({caller, kind, parent}: Opening): Failure | null => {
  const refusal = mayAsk(caller, 'new', kind === 'root');
  if (refusal) return refusal;
  if (kind === 'handoff' && (!caller.agent || caller.session?.parent || caller.session?.agent === plainCommand)) {
    return notAllowed('Only an agent at the root may hand off. Report what is left in your result instead.');
  }
  if (parent?.life.state === 'stopping') return notAllowed(`${label(parent)} is ending and takes no more children.`);
  const asker = kind === 'root' || caller.kind === 'person' ? null : caller.session;
  if (asker?.handedTo) return notAllowed(`You handed this work to ${asker.handedTo}, which carries on. Stop here.`);
  if (asker && (asker.life.state === 'stopping' || asker.report)) {
    return notAllowed('Your session is ending, so it can start nothing more.');
  }
  return null;
};

const checkDepth = ({kind, parent}: Opening, {limits}: World): Failure | null => {
  if (kind !== 'child' || (parent?.depth ?? 0) < limits.depth) return null;
  const rule =
    ['Dispatching is turned off', 'Children cannot dispatch'][limits.depth] ??
    `Sessions ${limits.depth} levels down cannot dispatch`;
  return {code: 'depth_exceeded', message: `${rule}. Use your own subagents, or report what is left in your result.`};
};

const checkBudget = (opening: Opening, world: World): Failure | null => {
  const account = accountOf(opening, world);
  if (!account || opening.kind === 'root') return null;
  const {tokens, dispatches} = world.limits;
  const spent = (what: string): Failure => ({
    code: 'over_budget',
    message: `This tree has used its ${what}. Finish with what you have, and tell the person what is left.`,
  });
  if (tokens !== null && account.tokens >= tokens) return spent(`budget of ${formatCount(tokens)} tokens`);
  return opening.kind === 'child' && account.dispatches >= dispatches
    ? spent(`allowance of ${plural(dispatches, 'dispatch', 'dispatches')}`)
    : null;
};

const checkBrake = (opening: Opening, world: World): Failure | null =>
  world.paused || accountOf(opening, world)?.paused
    ? later('paused', `${world.paused ? 'clawd' : 'This tree'} is paused until the person lifts it. Start nothing new.`)
    : null;

const checkRoom = ({kind, parent}: Opening, {limits, live}: World): Failure | null => {
  if (kind !== 'child') {
    const roots = live.filter(isRootWindow).length;
    return roots < limits.roots
      ? null
      : later('roots_full', `${plural(roots, 'root')} are open, the limit. One must end first.`);
  }
  const siblings = live.filter((session) => session.parent === parent?.id);
  if (siblings.length >= limits.children) {
    const names = siblings.slice(0, 5).map(label).join(', ');
    const count = plural(siblings.length, 'live child', 'live children');
    return later(
      'parent_full',
      `The quota is full with ${count}. Wait for one of ${names} to end, then dispatch again.`,
    );
  }
  const total = live.filter(isDispatched).length;
  return total < limits.total
    ? null
    : later(
        'machine_full',
        `All ${plural(limits.total, 'slot')} are in use. Wait for a session to end, or do this yourself.`,
      );
};

const checkRate = (opening: Opening, {limits, tickets, now}: World): Failure | null => {
  const wait = spendsTicket(opening) ? secondsToWait(tickets, limits.rate, limits.rateWindow, now) : 0;
  if (wait === 0) return null;
  const rule = `${plural(limits.rate, 'dispatch', 'dispatches')} in ${formatDuration(limits.rateWindow)}`;
  return later('rate_limited', `The rate limit of ${rule} is reached. Wait ${wait}s, or do this yourself.`, wait);
};

const checkClaims = ({caller, kind, parent, resumed, claims}: Opening, {live, get}: World): Failure | null => {
  // A handoff inherits the old root's claims, so it stands where that root stands.
  const self = kind === 'handoff' ? caller.session : resumed;
  const above = new Set([self?.id, ...(parent ? [parent, ...ancestorsOf(parent, get)] : []).map(({id}) => id)]);
  const conflict = findConflict(claims, live, (holder) => {
    if (above.has(holder.id)) return 'ancestor';
    return self && isBelow(holder, self.id, get) ? 'descendant' : null;
  });
  if (!conflict) return null;
  const {claim, holder, held} = conflict;
  return later(
    'claim_conflict',
    `${claim} overlaps ${held}, which ${label(holder)} has claimed. Wait for it to end, or give this task other files.`,
  );
};

const checkMemory = ({limits, freeMemory}: World): Failure | null => {
  if (freeMemory === null || freeMemory >= limits.minFreeMemory) return null;
  const megabytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)} MB`;
  return later(
    'low_memory',
    `Only ${megabytes(freeMemory)} of memory is free, and ${megabytes(limits.minFreeMemory)} must be. Wait for a session to end.`,
  );
};

/** The refusals that waiting does not lift. They depend on who asks, not on what for. */
export const refuseForGood = (opening: Opening, world: World): Failure | null =>
  checkStanding(opening) ?? checkDepth(opening, world) ?? checkBudget(opening, world);

/** The gate: null admits. Every route that opens a window asks here, and reserves before it next awaits. */
export const admit = (opening: Opening, world: World): Failure | null =>
  refuseForGood(opening, world) ??
  checkBrake(opening, world) ??
  checkRoom(opening, world) ??
  checkRate(opening, world) ??
  checkClaims(opening, world) ??
  checkMemory(world);
