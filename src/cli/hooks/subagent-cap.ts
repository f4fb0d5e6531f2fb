import path from 'node:path';
import {type Fields, fieldsOf, textOf} from '../../model/fields.js';
import {resolvePaths} from '../../config/paths.js';
import {ClawdError} from '../../model/errors.js';
import {admit, type Launch, type Refusal, settle} from '../../subagents/admit.js';
import {claudeFolder, conversationFolder} from '../../subagents/layout.js';
import {configuredLimit, parseLimit} from '../../subagents/limit.js';
import {skillForks} from '../../subagents/skills.js';
import {type Hook, readPayload} from './hook.js';

const limitFlag = (args: string[]): number | undefined => {
  if (args.length === 0) return undefined;
  const value = /^--limit[= ](\S*)$/.exec(args.join(' '))?.[1];
  if (value === undefined) throw new ClawdError('bad_request', `It takes only --limit N, not "${args.join(' ')}".`);
  return parseLimit(value);
};

const mayLaunch = ({tool_name: tool, tool_input: given, cwd}: Fields): boolean => {
  const input = fieldsOf(given);
  // A message that is no text is a request such as "shut down", which must get through.
  if (tool === 'SendMessage') return typeof (input.message ?? input.content) === 'string';
  if (tool !== 'Skill') return tool === 'Agent' || tool === 'Task' || tool === 'Workflow';
  const projects = [process.env.CLAUDE_PROJECT_DIR, cwd].flatMap((folder) => textOf(folder) ?? []);
  return skillForks(textOf(input.skill) ?? '', claudeFolder(process.env), projects);
};

const launchOf = (payload: Fields, state: string): Launch => {
  const transcript = textOf(payload.transcript_path);
  if (!transcript) throw new ClawdError('bad_request', 'The payload has no transcript_path.');
  const conversation = conversationFolder(path.resolve(transcript));
  const input = fieldsOf(payload.tool_input);
  return {
    state,
    key: process.env.CLAUDE_PID || `c-${path.basename(conversation)}`,
    conversation,
    id: textOf(payload.tool_use_id) ?? `unnamed-${process.pid}-${Date.now()}`,
    caller: textOf(payload.agent_id),
    recipient: payload.tool_name === 'SendMessage' ? (textOf(input.to ?? input.recipient) ?? '') : undefined,
  };
};

const recordOutcome = (
  {hook_event_name: event, tool_name: tool, tool_response: given}: Fields,
  launch: Launch,
): void => {
  const response = fieldsOf(given);
  const became = textOf(response.agentId ?? response.runId);
  const failed = event === 'PostToolUseFailure' || response.success === false;
  if (failed || response.status === 'completed' || (tool === 'Skill' && !became)) settle(launch, null);
  else if (became) settle(launch, became);
};

const explain = ({running, starting, limit}: Refusal): string =>
  limit === 0
    ? 'Subagents are turned off here (the cap is 0), so this one was not started. Do the work yourself.'
    : `Subagent cap reached: ${running} running and ${starting} about to start, and the cap is ${limit} at once. ` +
      'This one was not started. Wait for some to finish and then launch it again, ' +
      `or work in batches of at most ${limit}. Subagents of subagents count too.`;

export const subagentCap: Hook = {
  help: `Usage: clawd hook subagent-cap [--limit N]

Refuse a Claude Code subagent when too many are running. Reads a hook payload on standard input.
Exits 0 below the cap, 2 at the cap, and 1 if it could not check. Needs no supervisor.

  --limit N  The cap; by default limits.subagents, which is 10 unless you have set it.

Example:
  clawd hook subagent-cap --limit 5 < payload.json`,
  unchecked: 'The subagent cap was not checked',
  run(args) {
    const flag = limitFlag(args);
    const payload = readPayload();
    const paths = resolvePaths();
    const event = payload.hook_event_name ?? 'PreToolUse';
    if (event === 'PostToolUse' || event === 'PostToolUseFailure')
      recordOutcome(payload, launchOf(payload, paths.state));
    if (event !== 'PreToolUse' || !mayLaunch(payload)) return null;
    const refusal = admit(launchOf(payload, paths.state), flag ?? configuredLimit(paths.settings));
    return refusal && explain(refusal);
  },
};
