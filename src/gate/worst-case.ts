import {formatDuration, hour} from '../model/duration.js';
import type {Limits} from '../model/limits.js';
import {formatCount, plural} from '../model/text.js';

export type WorstCase = {sessions: number; subagents: number; agentHours: number; text: string[]};

/** The most that agents can set going under these limits with no person's help. */
export const worstCase = (limits: Limits): WorstCase => {
  const dispatched = limits.depth === 0 ? 0 : limits.total;
  const sessions = dispatched + limits.roots;
  const subagents = sessions * limits.subagents;
  const dispatches = dispatched === 0 ? 0 : limits.dispatches;
  const hours = (each: number): number => Math.round(((dispatches * each) / hour) * 10) / 10;
  const agentHours = hours(limits.maxTimeout);
  return {
    sessions,
    subagents,
    agentHours,
    text: [
      `At most ${plural(sessions, 'session')} run at once: ${dispatched} dispatched, and ${plural(limits.roots, 'root')} that you open.`,
      `Each may run ${plural(limits.subagents, 'subagent')}, so at most ${subagents} in all. That binds Claude Code and Codex only.`,
      `Until you allow more, one root can cause ${plural(dispatches, 'dispatch', 'dispatches')}: ` +
        `${hours(limits.timeout)} agent-hours at ${formatDuration(limits.timeout)} each, ` +
        `and ${agentHours} at most, at ${formatDuration(limits.maxTimeout)} each.`,
      limits.tokens === null
        ? 'Roots have no deadline, and tokens have no budget (limits.tokens).'
        : `Roots have no deadline, but each tree stops after ${formatCount(limits.tokens)} tokens.`,
    ],
  };
};
