import {agentVerbs, declarationOf} from '../protocol/requests.js';
import type {LaunchSpec} from './agent.js';

/** An option joined to its value, so that no value can be read as an option. Nothing, if there is no value. */
export const option = (name: string, value: string | null): string[] => (value === null ? [] : [`--${name}=${value}`]);

/** The starts of the commands that an agent may run without approval. */
export const approvedCommands = (): string[] => [...agentVerbs(), 'guide'].map((verb) => `clawd ${verb}`);

/** The MCP tools that an agent may call without approval. */
export const approvedTools = (): string[] => agentVerbs().flatMap((verb) => declarationOf(verb).tool ?? []);

/** How long a client that clawd launches lets a tool call run, in milliseconds. */
export const toolTimeout = 600_000;

/** The server's variables: where to find the supervisor, and how long a call may take. None is a secret. */
export const mcpVariables = ({env}: LaunchSpec): Record<string, string> => {
  const forwarded = ['CLAWD_HOME', 'XDG_STATE_HOME', 'XDG_CONFIG_HOME'].flatMap((name) =>
    env[name] ? [[name, env[name]] as const] : [],
  );
  return {...Object.fromEntries(forwarded), CLAWD_TOOL_TIMEOUT: `${toolTimeout / 1000}s`};
};
