import type {Agent} from './agent.js';

/** In the order in which one is chosen when nothing else decides. */
export const builtInAgents: readonly Agent[] = [];

export const builtInAgent = (name: string): Agent | undefined => builtInAgents.find((agent) => agent.name === name);
