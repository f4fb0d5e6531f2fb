import type {Command} from '../../protocol/declare.js';
import {requests} from '../../protocol/requests.js';
import {outputOf} from '../verbs.js';
import {agentTools} from './agent-tools.js';
import {type LocalCommand, localCommand, textOutput} from './command.js';
import {completionScript, shells} from './completion.js';
import {guide} from './guide.js';
import {tour} from './tour.js';

export const localCommands: Record<string, LocalCommand> = {
  start: localCommand(
    {summary: 'Start the supervisor without a terminal.', example: 'clawd start', params: {}},
    async () => outputOf('status', await (await import('./start.js')).start()),
  ),
  ...agentTools,
  ...tour,
  mcp: localCommand(
    {summary: "Serve clawd's tools over MCP on standard input and output.", example: 'clawd mcp', params: {}},
    async () => {
      await (await import('../../mcp/main.js')).main();
      return 0;
    },
  ),
  guide: localCommand(
    {summary: 'Explain to an agent how to work with clawd.', example: 'clawd guide', params: {}},
    () => textOutput(guide),
  ),
  completion: localCommand(
    {
      summary: 'Print completions for a shell.',
      example: 'source <(clawd completion bash)',
      params: {
        shell: {type: 'string', value: 'SHELL', place: 'position', required: true, choices: shells, help: 'The shell.'},
      },
    },
    ({shell}) => textOutput(completionScript(shell, allCommands())),
  ),
};

// bin/clawd sends it to a bundle of its own.
const hook: Command = {
  summary: "Run one of the hooks that clawd gives Claude Code. It reads the hook's payload on standard input.",
  example: 'clawd hook subagent-cap --limit 10 < payload.json',
  params: {
    name: {
      type: 'string',
      value: 'HOOK',
      place: 'position',
      required: true,
      choices: ['subagent-cap', 'claims'],
      help: 'The hook.',
    },
    limit: {type: 'string', value: 'N', help: 'The most subagents at once; by default limits.subagents.'},
  },
};

export const allCommands = (): Record<string, Command> => ({...requests, ...localCommands, hook});
