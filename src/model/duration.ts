import parse from 'parse-duration';
import {ClawdError} from './errors.js';

export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

// The library skips what it does not understand, so "5m3x" would pass as five minutes.
const wellFormed = /^(\d+(\.\d+)? ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?) ?)+$/i;

/** Milliseconds for text such as `90s` or `1h30m`. `name` is the option or setting, for the error. */
export const parseDuration = (text: string, name: string): number => {
  const value = wellFormed.test(text.trim()) ? parse(text) : null;
  if (value !== null && value >= 1 && value <= 3650 * day) return Math.round(value);
  const hint = /^[1-9]\d*$/.test(text) ? `Add a unit, as in ${text}s or ${text}m.` : 'Write it like 90s, 30m or 1h30m.';
  throw new ClawdError('bad_request', `${name}: "${text}" is not a usable duration. ${hint}`);
};

/** The two largest units, as in `45s`, `12m` and `1h30m`. Seconds show only below ten minutes. */
export const formatDuration = (milliseconds: number): string => {
  const total = Math.max(0, Math.round(milliseconds / second)) * second;
  const pair = (large: number, largeName: string, small: number, smallName: string): string => {
    const rest = Math.floor((total % large) / small);
    return `${Math.floor(total / large)}${largeName}${rest > 0 ? `${rest}${smallName}` : ''}`;
  };
  if (total >= day) return pair(day, 'd', hour, 'h');
  if (total >= hour) return pair(hour, 'h', minute, 'm');
  if (total >= 10 * minute) return `${Math.round(total / minute)}m`;
  return total >= minute ? pair(minute, 'm', second, 's') : `${total / second}s`;
};
