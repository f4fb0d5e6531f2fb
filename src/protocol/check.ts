import {parseDuration} from '../model/duration.js';
import {ClawdError} from '../model/errors.js';
import {textLimits} from '../model/limits.js';
import {oneLine} from '../model/text.js';
import type {Command, Param} from './declare.js';

const longestList = 1000;

/** How a parameter is written on the command line. */
export const spell = (name: string, {place, value}: Param): string =>
  place === 'position' ? (value ?? name) : `--${name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const sizeLimit = ({limit = 'word'}: Param): number => textLimits[limit];

export const tooLarge = (name: string, limit: number): ClawdError => {
  const size = limit >= 2 ** 20 ? `${limit / 2 ** 20} MiB` : `${limit / 1024} KiB`;
  return new ClawdError('too_large', `${name} is over the limit of ${size}. Put the bulk in a file and name that.`);
};

const checkValue = (name: string, param: Param, value: unknown): void => {
  const wrong = (problem: string): ClawdError => new ClawdError('bad_request', `${name} ${problem}.`);
  const checkText = (text: unknown): void => {
    if (typeof text !== 'string') throw wrong('must be text');
    const limit = param.place === 'tail' ? textLimits.argument : sizeLimit(param);
    if (Buffer.byteLength(text) > limit) throw tooLarge(name, limit);
    if (!param.limit && text.includes('\0')) throw wrong('must not hold a NUL character');
    if (param.place !== 'tail' && (!param.limit || param.required) && text.trim() === '') throw wrong('is empty');
    if (param.choices && !param.choices.includes(text)) {
      throw wrong(`must be one of ${param.choices.join(', ')}, not "${oneLine(text, 40)}"`);
    }
  };
  if (param.type === 'string') checkText(value);
  else if (param.type === 'list') {
    if (!Array.isArray(value) || value.length > longestList) throw wrong(`must be a list of at most ${longestList}`);
    value.forEach(checkText);
  } else if (param.type === 'boolean') {
    if (typeof value !== 'boolean') throw wrong('must be true or false');
  } else if (!Number.isSafeInteger(value) || Number(value) < 0) throw wrong('must be a duration');
};

/** Throws unless `args` fit the declaration. Clients ask for a quick answer, and the supervisor as it trusts none. */
export const checkArgs = ({params}: Command, args: Record<string, unknown>): void => {
  const unknown = Object.keys(args).find((name) => !Object.hasOwn(params, name));
  if (unknown !== undefined) throw new ClawdError('bad_request', `"${oneLine(unknown, 40)}" is not an argument.`);
  for (const [name, param] of Object.entries(params)) {
    if (args[name] !== undefined) checkValue(spell(name, param), param, args[name]);
    else if (param.required) throw new ClawdError('bad_request', `${spell(name, param)} is missing.`);
  }
};

/** Turns durations as people and models write them into milliseconds. */
export const readDurations = ({params}: Command, args: Record<string, unknown>): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(args).map(([name, value]) => {
      const param = params[name];
      const isText = param?.type === 'duration' && typeof value === 'string';
      return [name, isText ? parseDuration(value, spell(name, param)) : value];
    }),
  );
