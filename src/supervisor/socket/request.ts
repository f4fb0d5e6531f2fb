import path from 'node:path';
import {ClawdError} from '../../model/errors.js';
import {oneLine} from '../../model/text.js';
import {checkArgs} from '../../protocol/check.js';
import type {Context, Request} from '../../protocol/frames.js';
import {declarationOf, isVerb, type Verb} from '../../protocol/requests.js';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isWord = (value: unknown, longest: number): value is string =>
  typeof value === 'string' && value.length <= longest && !value.includes('\0');

const isPath = (value: unknown): boolean => isWord(value, 4096) && path.isAbsolute(value);

const isContext = (context: unknown): context is Context => {
  if (!isObject(context)) return false;
  const {request, cwd, env = {}, file = '/', mcp = {}, version, build} = context;
  return (
    [request, version, build].every((word) => isWord(word, 100)) &&
    isPath(cwd) &&
    isPath(file) &&
    isObject(mcp) &&
    isWord(mcp.conversation ?? '', 100) &&
    isObject(env) &&
    Object.entries(env).every(([name, value]) => /^[^=\0]+$/.test(name) && isWord(value, 1024 * 1024))
  );
};

const garbage = (): ClawdError => new ClawdError('bad_request', 'That is not a clawd request. Use the clawd command.');

/** A request's outer form, which is the same in every release. */
export const parseRequest = (line: string): Request => {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    throw garbage();
  }
  if (!isObject(value) || typeof value.verb !== 'string' || !isObject(value.args) || !isContext(value.context))
    throw garbage();
  return {verb: value.verb, args: value.args, context: value.context};
};

/** The verb of a request that fits its declaration. */
export const checkRequest = ({verb, args}: Request): Verb => {
  if (!isVerb(verb))
    throw new ClawdError('bad_request', `The running supervisor has no command "${oneLine(verb, 40)}".`);
  checkArgs(declarationOf(verb), args);
  return verb;
};
