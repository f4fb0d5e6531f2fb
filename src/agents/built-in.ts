import type {Agent} from './agent.js';
import {claude} from './claude/claude.js';
import {codex} from './codex/codex.js';
import {gemini} from './gemini/gemini.js';
import {opencode} from './opencode/opencode.js';

/** In the order in which one is chosen when nothing else decides. */
export const builtInAgents: readonly Agent[] = [claude, codex, gemini, opencode];

export const builtInAgent = (name: string): Agent | undefined => builtInAgents.find((agent) => agent.name === name);
