import {minute} from './duration.js';
import type {Clock, Session} from './session.js';

/** How long after a key a person still counts as at work in a session. */
export const typingHold = 5 * minute;

export const isTypedIn = ({typedAt}: Session, now: number): boolean => typedAt !== null && now < typedAt + typingHold;

export const timeLeft = (clock: Clock, now: number): number => ('left' in clock ? clock.left : clock.deadline - now);

/** The same clock, held or running. It is the same object if nothing changes. */
export const setHeld = (clock: Clock, held: boolean, now: number): Clock => {
  if (held === 'left' in clock) return clock;
  return held ? {left: timeLeft(clock, now)} : {deadline: now + timeLeft(clock, now)};
};

export const addTime = (clock: Clock, more: number): Clock =>
  'left' in clock ? {left: clock.left + more} : {deadline: clock.deadline + more};
