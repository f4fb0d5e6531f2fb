import type {Tool} from '@modelcontextprotocol/sdk/types.js';
import {ClawdError} from '../model/errors.js';
import {oneLine, suggestion} from '../model/text.js';
import {checkArgs, readDurations} from '../protocol/check.js';
import type {Param} from '../protocol/declare.js';
import {declarationOf, requests, type Verb} from '../protocol/requests.js';

const verbs = (Object.keys(requests) as Verb[]).filter((verb) => declarationOf(verb).tool);

const readOnly = new Set<Verb>(['wait', 'ls', 'show', 'whoami', 'diff']);

/** What a model may give. It names no file and no plain command: this server runs outside the agent's sandbox. */
const paramsOf = (verb: Verb): Record<string, Param> =>
  Object.fromEntries(Object.entries(declarationOf(verb).params).filter(([, {only}]) => !only));

const schemaOf = ({type, help, choices}: Param): object => {
  if (type === 'list') return {type: 'array', items: {type: 'string'}, description: help};
  if (type === 'duration') return {type: 'string', description: `${help} Such as 90s, 30m or 1h30m.`};
  return {type, description: help, enum: choices};
};

const toolOf = (verb: Verb): Tool => {
  const {tool = verb, summary} = declarationOf(verb);
  const params = Object.entries(paramsOf(verb));
  return {
    name: tool,
    description: summary,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(params.map(([name, param]) => [name, schemaOf(param)])),
      required: params.filter(([, {required}]) => required).map(([name]) => name),
      additionalProperties: false,
    },
    annotations: {readOnlyHint: readOnly.has(verb)},
  };
};

export const tools = (): Tool[] => verbs.map(toolOf);

const unknown = (name: string, kind: string, known: string[]): ClawdError => {
  const hint = suggestion(name, known) || ` There are: ${known.join(', ') || 'none'}.`;
  return new ClawdError('bad_request', `There is no ${kind} "${oneLine(name, 40)}".${hint}`);
};

/** The request that a tool call stands for. Throws if it is no valid one. */
export const readCall = (name: string, given: Record<string, unknown>): {verb: Verb; args: Record<string, unknown>} => {
  const verb = verbs.find((each) => declarationOf(each).tool === name);
  if (!verb)
    throw unknown(
      name,
      'tool',
      verbs.flatMap((each) => declarationOf(each).tool ?? []),
    );
  const command = {...declarationOf(verb), params: paramsOf(verb)};
  // Some models fill in every argument, with null or nothing for those that they do not mean.
  const meant = Object.entries(given).filter(([, value]) => value !== null && value !== '');
  const stray = meant.find(([key]) => !Object.hasOwn(command.params, key));
  if (stray) throw unknown(stray[0], 'argument', Object.keys(command.params));
  // A bare number is taken as text, for the hint to add a unit.
  const typed = meant.map(([key, value]) => [
    key,
    command.params[key]?.type === 'duration' && typeof value === 'number' ? String(value) : value,
  ]);
  const args = readDurations(command, Object.fromEntries(typed));
  checkArgs(command, args);
  return {verb, args};
};
