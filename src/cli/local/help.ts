import {spell} from '../../protocol/check.js';
import type {Command, Param} from '../../protocol/declare.js';
import {optionsOf, visibleParams} from '../parse.js';
import {lines, table} from '../render/style.js';

const groups: Record<string, string[]> = {
  'Start and stop': ['new', 'start', 'stop', 'status', 'reload', 'demo'],
  'Hand out work': ['dispatch', 'wait', 'send', 'close', 'resume', 'handoff'],
  'From inside a session': ['note', 'done', 'inbox', 'whoami', 'guide'],
  Look: ['ls', 'show', 'logs', 'events', 'limits', 'usage'],
  'Step in': ['attach', 'takeover', 'release', 'extend', 'pause', 'unpause'],
  Worktrees: ['diff', 'merge', 'clean'],
};

/** The commands under their headings. Those that no group names come last. */
export const grouped = (
  commands: Record<string, Command>,
): Array<[heading: string, verbs: Array<[string, Command]>]> => {
  const named = new Set(Object.values(groups).flat());
  const rest = Object.keys(commands).filter((verb) => !named.has(verb));
  return Object.entries({...groups, 'Set up': rest}).map(([heading, verbs]) => [
    heading,
    verbs.flatMap((verb): Array<[string, Command]> => (commands[verb] ? [[verb, commands[verb]]] : [])),
  ]);
};

/** A parameter as it stands in a usage line. */
export const form = (name: string, param: Param): string => {
  const {type, place, value = ''} = param;
  const flag = spell(name, param);
  if (place === 'tail') return `${flag} -- ${value} ARG…`;
  if (place === 'position') return type === 'list' ? `${flag}…` : flag;
  return type === 'boolean' ? flag : `${flag} ${value}`;
};

export const describe = ({help, choices, type, place}: Param): string =>
  `${help}${choices ? ` One of: ${choices.join(', ')}.` : ''}${type === 'list' && !place ? ' May be repeated.' : ''}`;

export const usageOf = (verb: string, command: Command): string => {
  const params = visibleParams(command);
  const positions = params.filter(([, {place}]) => place === 'position');
  const words = positions.map(([name, param]) => (param.required ? form(name, param) : `[${form(name, param)}]`));
  return ['clawd', verb, ...(params.length > positions.length ? ['[options]'] : []), ...words].join(' ');
};

export const commandHelp = (verb: string, command: Command): string => {
  const params = [...visibleParams(command).filter(([, {place}]) => place === 'position'), ...optionsOf(command)];
  const rows = table(params.map(([name, param]) => [`  ${form(name, param)}`, describe(param)]));
  return lines(command.summary, '', `Usage: ${usageOf(verb, command)}`, '', rows, '', `Example: ${command.example}`);
};

export const overviewHelp = (commands: Record<string, Command>): string =>
  lines(
    'clawd runs coding agents in windows that you can watch, within limits that they cannot lift.',
    '',
    'Usage: clawd                 show the dashboard',
    '       clawd COMMAND --help  explain one command',
    grouped(commands).flatMap(([heading, verbs]) => [
      '',
      heading,
      ...verbs.map(([verb, {summary}]) => `  ${verb.padEnd(12)}${summary}`),
    ]),
    '',
    'Example: clawd new "Split the migration in three, and dispatch a child for each"',
  );
