import type {Level} from '../model/permissions.js';

export type BuiltIn = 'claude' | 'codex' | 'gemini' | 'opencode';

const codexAsks = ['--ask-for-approval=on-request', '--config=approvals_reviewer="user"'];

/**
 * Each level in each agent's terms: its arguments, or for opencode the permissions that must ask.
 * Where an agent has no such level, it gets the next narrower one.
 */
export const levelTable: Record<Level, Record<BuiltIn, readonly string[]>> = {
  ask: {
    claude: ['--permission-mode=default'],
    codex: ['--sandbox=read-only', ...codexAsks],
    gemini: ['--approval-mode=default'],
    opencode: ['bash', 'webfetch', 'websearch', 'edit'],
  },
  edits: {
    claude: ['--permission-mode=acceptEdits'],
    codex: ['--sandbox=workspace-write', ...codexAsks],
    gemini: ['--approval-mode=auto_edit'],
    opencode: ['bash', 'webfetch', 'websearch'],
  },
  auto: {
    claude: ['--permission-mode=auto'],
    codex: ['--approve-for-me'],
    gemini: ['--approval-mode=auto_edit'],
    opencode: ['bash', 'webfetch', 'websearch'],
  },
  full: {
    claude: ['--permission-mode=bypassPermissions'],
    codex: ['--sandbox=danger-full-access', '--ask-for-approval=never'],
    gemini: ['--approval-mode=yolo'],
    opencode: [],
  },
};

export const levelArgs = (agent: BuiltIn, level: Level | null): readonly string[] =>
  level === null ? [] : levelTable[level][agent];

/** The options by which a user sets the level themselves. */
const levelOptions: Record<string, {switches: string[]; valued: string[]}> = {
  claude: {switches: ['--dangerously-skip-permissions'], valued: ['--permission-mode']},
  codex: {
    switches: ['--dangerously-bypass-approvals-and-sandbox', '--yolo', '--full-auto', '--approve-for-me'],
    valued: ['--sandbox', '-s', '--ask-for-approval', '-a'],
  },
  gemini: {switches: ['--yolo', '-y'], valued: ['--approval-mode']},
  opencode: {switches: ['--auto'], valued: []},
};

/** The user's extra arguments without those that would overrule a level, or clash with it. */
export const withoutLevelOptions = (agent: string, extra: readonly string[]): string[] => {
  const {switches = [], valued = []} = levelOptions[agent] ?? {};
  const sets = (word: string, option: string): boolean =>
    word === option || word.startsWith(option.startsWith('--') ? `${option}=` : option);
  return extra.filter(
    (word, index) =>
      !valued.includes(extra[index - 1] ?? '') && ![...switches, ...valued].some((option) => sets(word, option)),
  );
};

/** The level of one of Claude Code's permission modes. A mode that clawd does not know counts as the narrowest. */
export const claudeLevel = (mode: string): Level =>
  (['edits', 'auto', 'full'] as const).find((level) => levelTable[level].claude[0] === `--permission-mode=${mode}`) ??
  'ask';

/** The level of a turn of Codex. What clawd does not know counts as the narrowest. */
export const codexLevel = (sandbox: unknown, approval: unknown, reviewer: unknown): Level => {
  if (approval !== 'never' && approval !== 'on-request') return 'ask';
  if (sandbox === 'danger-full-access') return approval === 'never' ? 'full' : 'auto';
  if (sandbox !== 'workspace-write') return 'ask';
  return approval === 'on-request' && reviewer === 'auto_review' ? 'auto' : 'edits';
};
