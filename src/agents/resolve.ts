import type {Settings} from '../config/schema.js';
import {ClawdError} from '../model/errors.js';
import type {Level} from '../model/permissions.js';
import {oneLine, suggestion} from '../model/text.js';
import {which} from '../os/which.js';
import type {Agent} from './agent.js';
import {builtInAgent, builtInAgents} from './built-in.js';

/** What a session runs: an agent with an adapter, a custom agent, or a plain command. */
export type Program = {
  name: string;
  /** The binary and its first arguments. */
  command: string[];
  adapter: Agent | null;
  /** What a custom agent can do unasked, where the settings say. */
  declared: Level | null;
};

export const agentNames = ({agents}: Settings): string[] => [
  ...new Set([...builtInAgents.map(({name}) => name), ...Object.keys(agents)]),
];

export const agentProgram = (settings: Settings, name: string): Program => {
  const names = agentNames(settings);
  if (!names.includes(name)) {
    const hint = suggestion(name, names) || ` The agents are ${names.join(', ')}.`;
    throw new ClawdError('bad_request', `There is no agent "${oneLine(name, 40)}".${hint}`);
  }
  const {command = [name], permissions = null} = settings.agents[name] ?? {};
  return {name, command, adapter: builtInAgent(name) ?? null, declared: permissions};
};

export const isInstalled = ({command: [binary = '']}: Program, searchPath: string | undefined, cwd: string): boolean =>
  which(binary, searchPath, cwd) !== null;

/** The agent for a request that names none. */
export const defaultAgent = (
  settings: Settings,
  callerKind: string | undefined,
  searchPath?: string,
): string | null => {
  const names = agentNames(settings);
  if (settings.agent !== null) return settings.agent;
  if (callerKind !== undefined && names.includes(callerKind)) return callerKind;
  return names.find((name) => isInstalled(agentProgram(settings, name), searchPath, '/')) ?? null;
};

/** A custom agent's argument list with its brief filled in. The brief's own text is never searched for a placeholder. */
export const fillIn = (command: readonly string[], values: {brief: string; briefFile: string}): string[] =>
  command.map((word) => word.replaceAll(/\{(brief|briefFile)\}/g, (_, name: keyof typeof values) => values[name]));

/** The terms in which clawd speaks to an agent. */
export const speechOf = (name: string): Agent['speaks'] => builtInAgent(name)?.speaks ?? 'cli';
