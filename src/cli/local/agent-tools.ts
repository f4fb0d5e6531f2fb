import type {LocalCommand} from './command.js';

/** The verbs that look after the user's own agents. */
export const agentTools: Record<string, LocalCommand> = {};
