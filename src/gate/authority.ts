import type {Failure} from '../model/errors.js';
import {label, type Session} from '../model/session.js';
import {isBelow, type Lookup} from '../model/tree.js';
import type {Caller} from './caller.js';

export const notAllowed = (message: string): Failure => ({code: 'not_allowed', message});

const unknownCaller: Failure = {
  code: 'unknown_caller',
  message: 'This process belongs to no live session, so clawd takes no request from it. Do the work yourself.',
};

/** Whether the caller may use a verb at all. */
export const mayAsk = (caller: Caller, verb: string, personOnly: boolean): Failure | null => {
  if (caller.kind === 'unknown') return unknownCaller;
  if (!personOnly || caller.kind === 'person') return null;
  const from = caller.kind === 'session' ? 'one of its own sessions' : 'an agent';
  return notAllowed(`Only the person may use "${verb}", and clawd sees this call come from ${from}. Ask them.`);
};

/** Whether the caller may close, resume or merge `target`. */
export const mayActOn = (caller: Caller, target: Session, get: Lookup): Failure | null => {
  if (caller.kind === 'person') return null;
  if (!caller.session || !isBelow(target, caller.session.id, get)) {
    return notAllowed(`${label(target)} is not below you. You may act only on sessions that you dispatched.`);
  }
  return target.takenOver ? notAllowed(`The person has taken over ${label(target)}. Leave it to them.`) : null;
};

export const maySend = (caller: Caller, target: Session, get: Lookup): Failure | null => {
  const {session} = caller;
  if (caller.kind === 'person' || (session && (session.parent === target.id || isBelow(target, session.id, get)))) {
    return null;
  }
  return notAllowed(`${label(target)} is neither your parent nor below you. Tell your parent instead.`);
};

/** `root` is null for a pause of everything. */
export const mayPause = (caller: Caller, root: Session | null): Failure | null =>
  caller.kind === 'person' || (root && caller.session?.root === root.id)
    ? null
    : notAllowed('You may pause only your own tree.');
