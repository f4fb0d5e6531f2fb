import {shellQuote} from '../model/text.js';

export type HookGroup = {matcher?: string; hooks: Array<{type: 'command'; command: string; timeout?: number}>};

/** The `hooks` object of Claude Code's settings: for each event, its groups. */
export type Hooks = Record<string, HookGroup[]>;

/** The tools that can set a subagent to work. `Task` is the older name of `Agent`. */
const launchTools = ['Agent', 'Task', 'SendMessage', 'Skill', 'Workflow'] as const;

/**
 * The cap's entries for Claude Code's settings. `clawd` is its path, or the words that run it. With no limit, the
 * hook reads clawd's settings. A session may have these entries twice: a launch is counted once, by its id.
 */
export const capHooks = (clawd: string | readonly string[], limit?: number): Hooks => {
  const words = [clawd, 'hook', 'subagent-cap', limit === undefined ? [] : ['--limit', String(limit)]].flat();
  const groups = (): HookGroup[] => [
    {matcher: launchTools.join('|'), hooks: [{type: 'command', command: words.map(shellQuote).join(' '), timeout: 30}]},
  ];
  // The two later events tell what became of a launch.
  return {PreToolUse: groups(), PostToolUse: groups(), PostToolUseFailure: groups()};
};

export const isCapCommand = (command: unknown): boolean =>
  typeof command === 'string' && /clawd'? hook subagent-cap( --limit \d+)?$/.test(command);

/** What a session that clawd launches gets in `--settings`: the hook, and the client's own limits behind it. */
export const capWiring = (clawd: string, limit: number): {hooks: Hooks; env: Record<string, string>} => {
  // A limit of 0 is left to the hook: the client may take it for "not set".
  const most = String(Math.max(1, limit));
  return {
    hooks: capHooks(clawd, limit),
    env: {CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS: most, CLAUDE_CODE_WORKFLOW_MAX_CONCURRENT_AGENTS: most},
  };
};
