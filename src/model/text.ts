import {stripVTControlCharacters} from 'node:util';
import {closest, distance} from 'fastest-levenshtein';
import {ClawdError} from './errors.js';

// Controls other than tab and newline, and the marks that reverse the direction of text.
const unprintable = /[\u0000-\u0008\u000B-\u001F\u007F-\u009F\u202A-\u202E\u2066-\u2069]/g;

/** Text that is safe to show on a terminal. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replaceAll(/\r\n?/g, '\n').replaceAll(unprintable, '');

/** One printable line of at most `length` characters. */
export const oneLine = (text: string, length: number): string => {
  const line = printable(text.trimStart().slice(0, length * 8 + 64))
    .replaceAll(/\s+/g, ' ')
    .trim()
    .normalize();
  if (line.length <= length) return line;
  return `${line.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
};

export const plural = (count: number, noun: string, many: string = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : many}`;

/** A count in a few characters: 950, 12k, 1.2M. */
export const formatCount = (count: number): string => {
  if (count < 1000) return String(count);
  const [value, unit] = count < 999_500 ? [count / 1000, 'k'] : [count / 1e6, 'M'];
  return `${Number(value.toFixed(value < 10 ? 1 : 0))}${unit}`;
};

/** " Did you mean …?" when a known word is near, else nothing. */
export const suggestion = (word: string, known: readonly string[], prefix: string = ''): string => {
  const typed = word.toLowerCase().slice(0, 64);
  const best = known.find((name) => name.toLowerCase() === typed) ?? closest(typed, known);
  const near = best !== undefined && distance(typed, best.toLowerCase()) <= Math.max(2, typed.length / 3);
  return near ? ` Did you mean ${prefix}${best}?` : '';
};

/** The text of a file. A byte order mark is dropped unless `exact` is set. */
export const decodeText = (bytes: Uint8Array, name: string, exact: boolean = false): string => {
  try {
    return new TextDecoder('utf-8', {fatal: true, ignoreBOM: exact}).decode(bytes);
  } catch {
    throw new ClawdError('bad_request', `${name} is not UTF-8 text. Save it with the UTF-8 encoding.`);
  }
};

/** One word of a POSIX shell line. */
export const shellQuote = (word: string): string =>
  /^[\w%+,./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
