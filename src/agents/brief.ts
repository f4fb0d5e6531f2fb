import {formatDuration} from '../model/duration.js';
import {type Limits, textLimits} from '../model/limits.js';
import type {Session} from '../model/session.js';
import type {Agent} from './agent.js';

type Speech = Agent['speaks'];

const calls = {
  cli: {
    note: '`clawd note "…"`',
    done: '`clawd done "SUMMARY"` (add `--left "…"` for what is undone, `--failed` if you could not do it)',
    ask: '`clawd send parent "…"`',
  },
  mcp: {
    note: 'the tool mcp__clawd__note',
    done: 'the tool mcp__clawd__done (`summary`; `left` for what is undone; `failed` if you could not do it)',
    ask: 'the tool mcp__clawd__send (`id`: "parent")',
  },
} satisfies Record<Speech, Record<string, string>>;

export const reminders = {
  plan: (speech: Speech): string =>
    `You have not stated your plan. Give it in one sentence with ${calls[speech].note}.`,
  idle: (speech: Speech): string =>
    `Your turn ended with no result. Carry on, or report with ${calls[speech].done}. Nothing else reaches your parent.`,
  deadline: (speech: Speech, left: number): string =>
    `Your session ends in ${formatDuration(left)}. Report what you have now, with ${calls[speech].done}.`,
  // Interrupted before its first reply, an agent may have dropped the prompt from its conversation.
  unpaused: (speech: Speech, id: string): string =>
    `The pause that interrupted you is over. Carry on where you were. If you have lost your task, get it with ${
      speech === 'cli' ? `\`clawd show ${id} --brief\`` : `the tool mcp__clawd__show (\`id\`: "${id}", \`brief\`: true)`
    }.`,
  budget: (speech: Speech): string =>
    `The token budget is spent, and your session ends within a minute. Report what you have now, with ${calls[speech].done}.`,
};

/** How to dispatch, for the sessions that may. */
export const instructions = (speech: Speech, {children, timeout}: Limits): string => {
  const how =
    speech === 'cli'
      ? [
          '`clawd dispatch --title NAME "TASK"` starts a child agent and prints its id. `--worktree` gives it a branch of its own; `--claim PATH` reserves files.',
          '`clawd wait` blocks until your children end and prints their results; `clawd wait --plans` returns once each has stated its plan.',
          '`clawd send ID "TEXT"` corrects a child, `clawd close ID` ends it, and `clawd resume ID "TEXT"` asks an ended one for a fix. `clawd guide` has the rest.',
        ]
      : [
          'The tool mcp__clawd__dispatch (`prompt`, `title`) starts a child agent; `worktree` gives it a branch of its own, and `claim` reserves files.',
          'mcp__clawd__wait blocks until your children end and returns their results; with `plans` it returns once each has stated its plan.',
          'mcp__clawd__send corrects a child, mcp__clawd__close ends it, and mcp__clawd__resume asks an ended one for a fix. Use these tools, not the clawd shell command.',
        ];
  return [
    'You run under clawd, which can hand work to other agents in windows that the user can watch.',
    ...how,
    `A child sees only the task that you write, so make it complete. You may have ${children} at once, for ${formatDuration(timeout)} each by default.`,
    'Each costs money: dispatch only work that is large and independent. If clawd refuses, do what the refusal says. You are told when a child ends.',
  ].join('\n');
};

export type BriefSpec = {
  session: Session;
  speech: Speech;
  occasion: 'task' | 'resume' | 'handoff';
  task: string;
  mayDispatch: boolean;
  /** Said before the task, by an agent that has no other place for standing instructions. */
  preface: string | null;
};

const rules = ({session: {timeout, claims, worktree}, speech, mayDispatch}: BriefSpec): string[] => {
  const {note, done, ask} = calls[speech];
  const lines = [
    timeout !== null && `First state your plan in one sentence with ${note}.`,
    timeout !== null && `When finished, report with ${done}. Only that reaches your parent; it ends your session.`,
    timeout !== null && `Deadline: ${formatDuration(timeout)} from now. If you are blocked, ask with ${ask}.`,
    timeout !== null &&
      !mayDispatch &&
      'You are the bottom of the tree and cannot dispatch. For parallel work use your own subagents.',
    worktree && `You work in a git worktree of your own, on the branch ${worktree.branch}. Do not merge or push it.`,
    claims.length > 0 && `You have claimed these paths; write nowhere else in the repository: ${claims.join(', ')}`,
  ];
  return lines.flatMap((line) => (line ? [`- ${line}`] : []));
};

/** The first prompt. It starts with fixed words, so that no agent takes the task for a command or a flag. */
export const writeBrief = (spec: BriefSpec, task: string = spec.task): string => {
  const {session, occasion, preface} = spec;
  const opening = {
    task: session.parent === null ? null : `You are clawd session ${session.id}, doing one task for another session.`,
    resume: `Your clawd session ${session.id} has been resumed.`,
    handoff:
      'You take over a line of work from an earlier session. Its children are yours now; wait for their results.',
  }[occasion];
  const head = [opening ?? [], rules(spec)].flat().join('\n');
  return [head, preface, `Task:\n${task}`].filter(Boolean).join('\n\n');
};

/** The brief as an argument: whole if it fits, and else with a pointer to the file that holds it whole. */
export const briefArgument = (spec: BriefSpec, whole: string, file: string): string =>
  Buffer.byteLength(whole) <= textLimits.argument && !whole.includes('\0')
    ? whole
    : writeBrief(spec, `It is too long to give here. Read all of it, after "Task:", in ${file}`);
