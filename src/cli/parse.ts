import {parseArgs} from 'node:util';
import {ClawdError} from '../model/errors.js';
import {oneLine, suggestion} from '../model/text.js';
import {readDurations, spell} from '../protocol/check.js';
import type {Command, Param} from '../protocol/declare.js';

export type Invocation = {args: Record<string, unknown>; json: boolean; help: boolean};

type Named = [name: string, param: Param];

const everywhere: Named[] = [
  ['json', {type: 'boolean', help: 'Print JSON.'}],
  ['help', {type: 'boolean', help: 'Show this help.'}],
];

const takesValue = ({type, place}: Param): boolean => type !== 'boolean' && place !== 'tail';

export const visibleParams = ({params}: Command): Named[] =>
  Object.entries(params).filter(([, {only}]) => only !== 'internal');

export const optionsOf = (command: Command): Named[] => [
  ...visibleParams(command).filter(([, {place}]) => place !== 'position'),
  ...everywhere,
];

/** Reads the words after a verb by its declaration. It checks their form; `checkArgs` checks their values. */
export const parse = (verb: string, command: Command, words: string[]): Invocation => {
  const wrong = (problem: string): ClawdError =>
    new ClawdError('bad_request', `${problem} See "clawd ${verb} --help".`);
  const options = new Map(optionsOf(command).map((named) => [spell(...named).slice(2), named]));
  const {tokens} = parseArgs({
    args: words,
    strict: false,
    tokens: true,
    options: {
      ...Object.fromEntries(
        [...options].map(([flag, [, param]]) => [flag, {type: takesValue(param) ? 'string' : 'boolean'} as const]),
      ),
      help: {type: 'boolean', short: 'h'},
    },
  });

  const args: Record<string, unknown> = {};
  const positions: string[] = [];
  let tail: string[] | undefined;
  let target = positions;
  for (const token of tokens) {
    if (token.kind === 'positional') target.push(token.value);
    else if (token.kind === 'option-terminator') target = tail ?? positions;
    else {
      const word = words[token.index] ?? '';
      const [name, param] =
        (token.rawName.startsWith('--') || word === '-h' ? options.get(token.name) : undefined) ?? [];
      if (name === undefined || !param) {
        const hint = /^--?[a-z-]+(=|$)/i.test(word)
          ? suggestion(word.replace(/^-+|=.*/gs, ''), [...options.keys()], '--')
          : '';
        throw wrong(`${oneLine(word, 40)} is not an option.${hint || ' Text that starts with a dash follows "--".'}`);
      }
      // Taking the next option for a value would turn a slip into a wrong call that succeeds.
      const missing = token.value === undefined || (!token.inlineValue && /^--[a-z-]*$/.test(token.value));
      if (takesValue(param) && missing) throw wrong(`${token.rawName} needs a value.`);
      if (!takesValue(param) && token.value !== undefined) throw wrong(`${token.rawName} takes no value.`);
      if (param.place === 'tail') args[name] = tail ??= [];
      else if (param.type === 'list') args[name] = [...((args[name] as string[] | undefined) ?? []), token.value];
      else if (takesValue(param) && name in args) throw wrong(`${token.rawName} is given twice.`);
      else args[name] = token.value ?? true;
    }
  }

  for (const [name, {type, limit}] of visibleParams(command).filter(([, {place}]) => place === 'position')) {
    if (positions.length === 0) break;
    if (type === 'list') args[name] = positions.splice(0);
    else args[name] = limit ? positions.splice(0).join(' ') : positions.shift();
  }
  const {json, help, ...rest} = args;
  if (help) return {args: {}, json: false, help: true};
  if (positions[0] !== undefined) throw wrong(`"${oneLine(positions[0], 40)}" is one word too many.`);
  return {args: readDurations(command, rest), json: json === true, help: false};
};
