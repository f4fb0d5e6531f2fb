import {levels} from '../model/permissions.js';
import type {ArgsOf, Declaration, Param} from './declare.js';

const flag = (help: string) => ({type: 'boolean', help}) as const;
const option = (value: string, help: string) => ({type: 'string', value, help}) as const;
const anyId = {...option('ID', 'A session: its id, a unique prefix, or a unique title.'), place: 'position'} as const;
const id = {...anyId, required: true} as const;
const file = {...option('F', 'Read the text from this file; - is standard input.'), only: 'cli'} as const;
const prompt = {...option('PROMPT', 'The task, complete in itself.'), place: 'position', limit: 'prompt'} as const;
const timeout = {type: 'duration', value: '30m', help: 'Working time before the session is ended.'} as const;

const launch = {
  prompt,
  agent: option('NAME', 'claude, codex, gemini, opencode, or an agent from the settings.'),
  title: option('T', 'A short name; by default the start of the prompt.'),
  cwd: option('DIR', "The folder to work in; by default the caller's."),
  model: option('M', "The model, by the agent's own name for it."),
  permissions: {...option('LEVEL', 'What it may do unasked; never more than its parent.'), choices: levels},
  file,
  worktree: flag('Give it a git worktree and branch of its own.'),
  base: option('REF', "The commit that the worktree starts from; by default the caller's HEAD."),
  claim: {type: 'list', value: 'PATH', help: 'A file or folder that it will write. An overlap is refused.'},
  exec: {type: 'list', value: 'COMMAND', place: 'tail', help: 'Run a plain command, not an agent.', only: 'cli'},
} as const satisfies Record<string, Param>;

/** Every request, declared once. Its verb, help, MCP tool, validation and reference page all come from here. */
export const requests = {
  new: {
    summary: 'Open a root session, starting the supervisor if needed.',
    example: 'clawd new --agent claude "Rewrite the login flow"',
    access: 'person',
    sendsEnvironment: true,
    fileFills: 'prompt',
    params: {...launch, resume: option('ID', "An agent's own conversation id, to bring that conversation in.")},
  },
  dispatch: {
    summary: 'Open a child session that works on a task in its own window.',
    example: 'clawd dispatch --title tests --claim test "Cover token refresh with tests"',
    access: 'anyone',
    tool: 'dispatch',
    sendsEnvironment: true,
    fileFills: 'prompt',
    params: {
      ...launch,
      timeout,
      wait: {...flag('Wait for its result.'), only: 'cli'},
      key: option('K', 'A repeat with the same key returns the same session and spends nothing.'),
      under: {...option('ID', 'The parent, when the person dispatches for a session.'), only: 'internal'},
    },
  },
  wait: {
    summary: 'Wait for sessions to end, and get their results.',
    example: 'clawd wait --any --timeout 9m',
    access: 'anyone',
    tool: 'wait',
    params: {
      ids: {type: 'list', value: 'ID', place: 'position', help: "By default the caller's live or unread children."},
      any: flag('Return as soon as one has ended.'),
      plans: flag('Return once each has stated its plan.'),
      timeout: {type: 'duration', value: '9m', help: 'Stop waiting after this long; the sessions go on.'},
      progress: {...flag('Send the sessions again whenever they change.'), only: 'internal'},
    },
  },
  done: {
    summary: 'Report your result. The session then ends.',
    example: 'clawd done --left "Windows is untested" "Fixed the race in refresh()"',
    access: 'anyone',
    tool: 'done',
    fileFills: 'summary',
    params: {
      summary: {...option('SUMMARY', 'What you did and found.'), place: 'position', limit: 'result'},
      failed: flag('The task could not be done.'),
      left: {...option('TEXT', 'What you left undone.'), limit: 'message'},
      file,
    },
  },
  note: {
    summary: 'State your plan in one sentence, or a change of course.',
    example: 'clawd note "Cover token refresh first, then expiry"',
    access: 'anyone',
    tool: 'note',
    params: {text: {...option('TEXT', 'One sentence.'), place: 'position', limit: 'message', required: true}},
  },
  send: {
    summary: 'Send a message to a session below you, or to your parent.',
    example: 'clawd send parent "Should the old endpoint stay?"',
    access: 'anyone',
    tool: 'send',
    params: {
      id: {...id, value: 'ID|parent', help: 'A session, or the word "parent".'},
      text: {...option('TEXT', 'The message.'), place: 'position', limit: 'message', required: true},
    },
  },
  inbox: {
    summary: 'Read the messages that have not reached you yet.',
    example: 'clawd inbox --all',
    access: 'anyone',
    params: {all: flag('Include those already delivered.')},
  },
  ls: {
    summary: 'List the sessions as a tree.',
    example: 'clawd ls --all',
    access: 'anyone',
    tool: 'list',
    params: {all: flag('Include every ended session.')},
  },
  show: {
    summary: 'Show one session, with its whole result.',
    example: 'clawd show tests',
    access: 'anyone',
    tool: 'show',
    params: {id, brief: flag('Include the brief that it was given.')},
  },
  logs: {
    summary: "Print a session's screen and scrollback, also after it has ended.",
    example: 'clawd logs tests',
    access: 'anyone',
    params: {id},
  },
  whoami: {
    summary: 'Show who clawd takes the caller to be.',
    example: 'clawd whoami',
    access: 'anyone',
    tool: 'whoami',
    params: {},
  },
  limits: {
    summary: 'Show each limit, its use, and the worst case. Needs no supervisor.',
    example: 'clawd limits',
    access: 'anyone',
    params: {},
  },
  usage: {
    summary: 'Show tokens for each session and tree.',
    example: 'clawd usage --all',
    access: 'anyone',
    params: {all: flag('Include every ended session.')},
  },
  events: {
    summary: 'Show who started what, and who was refused.',
    example: 'clawd events --follow',
    access: 'anyone',
    params: {follow: flag('Keep printing events as they happen.')},
  },
  status: {summary: 'Show the pids and the meters.', example: 'clawd status', access: 'anyone', params: {}},
  close: {
    summary: 'End a session and all of its processes.',
    example: 'clawd close "auth rewrite" --yes',
    access: 'descendant',
    tool: 'close',
    params: {
      id,
      yes: flag('End its live descendants too.'),
      keepChildren: flag('Let its live descendants go on.'),
    },
  },
  resume: {
    summary: "Continue an ended agent's conversation, for example to ask for a fix.",
    example: 'clawd resume tests "Two of them fail on Node 20"',
    access: 'descendant',
    tool: 'resume',
    sendsEnvironment: true,
    fileFills: 'prompt',
    params: {id, prompt: {...prompt, help: 'What to do next.'}, file, timeout},
  },
  handoff: {
    summary: 'Pass your whole line of work, children and budget included, to a fresh root.',
    example: 'clawd handoff --file handoff.md',
    access: 'anyone',
    tool: 'handoff',
    sendsEnvironment: true,
    fileFills: 'document',
    params: {
      document: {
        ...prompt,
        value: 'DOCUMENT',
        help: 'Goal, decisions, state, open threads and next step.',
        required: true,
      },
      file,
      title: launch.title,
    },
  },
  pause: {
    summary: 'Shut the gate and interrupt the working agents, everywhere or in one tree.',
    example: 'clawd pause',
    access: 'anyone',
    params: {id: anyId},
  },
  unpause: {
    summary: "Lift a pause. With an id, also renew that tree's allowance.",
    example: 'clawd unpause "auth rewrite"',
    access: 'person',
    params: {id: anyId},
  },
  attach: {
    summary: 'Show a session in this terminal, to watch or type.',
    example: 'clawd attach tests',
    access: 'person',
    params: {id: anyId},
  },
  takeover: {
    summary: 'Make a session yours: no deadline, no reminders, and it outlives its parent.',
    example: 'clawd takeover tests',
    access: 'person',
    params: {id},
  },
  release: {
    summary: 'Give back a session that you took over.',
    example: 'clawd release tests',
    access: 'person',
    params: {id},
  },
  extend: {
    summary: 'Give a session more time.',
    example: 'clawd extend tests 30m',
    access: 'person',
    params: {id, by: {type: 'duration', value: 'TIME', place: 'position', required: true, help: 'How much more.'}},
  },
  diff: {
    summary: "Show a worktree's committed, uncommitted and untracked work.",
    example: 'clawd diff tests',
    access: 'anyone',
    tool: 'diff',
    params: {id},
  },
  merge: {
    summary: "Merge an ended session's branch into the one that it came from.",
    example: 'clawd merge tests --squash',
    access: 'descendant',
    tool: 'merge',
    needsApproval: true,
    sendsEnvironment: true,
    params: {
      id,
      check: flag('Only say whether it would merge.'),
      squash: flag('Make one commit of it.'),
      resolve: flag('On a conflict, set it up in the worktree and resume the session to settle it.'),
    },
  },
  clean: {
    summary: 'Remove the worktrees that are merged or empty, and prune old history.',
    example: 'clawd clean',
    access: 'anyone',
    needsApproval: true,
    params: {},
  },
  reload: {summary: 'Read the settings again.', example: 'clawd reload', access: 'person', params: {}},
  stop: {
    summary: 'End every session and the supervisor.',
    example: 'clawd stop --yes',
    access: 'person',
    params: {yes: flag('Do not ask about live sessions.')},
  },
} as const satisfies Record<string, Declaration>;

export type Verb = keyof typeof requests;

export type Args<V extends Verb> = ArgsOf<(typeof requests)[V]>;

export const isVerb = (word: string): word is Verb => Object.hasOwn(requests, word);

export const declarationOf = (verb: Verb): Declaration => requests[verb];

/** The verbs that an agent may run without approval. */
export const agentVerbs = (): Verb[] =>
  (Object.keys(requests) as Verb[]).filter((verb) => {
    const {access, needsApproval} = declarationOf(verb);
    return access !== 'person' && !needsApproval;
  });
