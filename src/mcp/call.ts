import type {CallToolRequest, CallToolResult} from '@modelcontextprotocol/sdk/types.js';
import {renderReply} from '../cli/render/replies.js';
import {lines, plainStyle} from '../cli/render/style.js';
import {ask} from '../client/ask.js';
import {toFailure} from '../model/errors.js';
import type {Environment} from '../model/session.js';
import type {Args} from '../protocol/requests.js';
import {readCall} from './tools.js';

export type CallOptions = {env: Environment; signal: AbortSignal; longestWait: number};

const result = (text: string, isError: boolean): CallToolResult => ({content: [{type: 'text', text}], isError});

/** Passes a tool call to the supervisor. A refusal is a result for the model to act on, and no fault of the protocol. */
export const callTool = async (
  {name, arguments: given = {}, _meta: meta}: CallToolRequest['params'],
  {env, signal, longestWait}: CallOptions,
): Promise<CallToolResult> => {
  try {
    const {verb, args} = readCall(name, given);
    if (verb === 'wait') args.timeout = Math.min(Number(args.timeout ?? Infinity), longestWait);
    // Codex names the conversation. Its subagents have threads of their own, but share the session.
    const conversation = [meta?.sessionId, meta?.threadId].find((value) => typeof value === 'string');
    const reply = await ask(verb, args as Args<typeof verb>, {env, signal, mcp: {conversation}});
    return result(lines(renderReply(verb, reply, plainStyle), 'warnings' in reply && reply.warnings), false);
  } catch (error) {
    const {code, message, retryAfter} = toFailure(error);
    return result(`${message} [${code}${retryAfter === undefined ? '' : `, retry after ${retryAfter} s`}]`, true);
  }
};
