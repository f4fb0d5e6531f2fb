import {builtInAgent} from '#src/agents/built-in';
import {shellQuote} from '#src/model/text';
import {declarationOf} from '#src/protocol/requests';
import {mcp, run} from './model.js';

/** The step by which this agent asks clawd for something: a command or an MCP call, as its brief tells it. */
export const clawdStep = (agent, verb, args = {}) => {
  const {params, tool} = declarationOf(verb);
  if (builtInAgent(agent).speaks === 'mcp') return mcp(tool, args);
  const words = Object.entries(args).flatMap(([name, value]) => {
    if (params[name].place === 'position') return value;
    return value === true ? `--${name}` : [`--${name}`, value];
  });
  return run(['clawd', verb, ...words].map(shellQuote).join(' '));
};

/** A command for which the agent needs the person's approval. */
export const askingStep = (agent, command) =>
  run(command, agent === 'codex' ? {sandbox_permissions: 'require_escalated', justification: 'A test'} : undefined);

/** A step that is answered once `open` has been called. */
export const gate = (step) => {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(() => opened.then(() => step), {open});
};
