import {Server} from '@modelcontextprotocol/sdk/server/index.js';
import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';
import {CallToolRequestSchema, ListToolsRequestSchema} from '@modelcontextprotocol/sdk/types.js';
import {minute, parseDuration} from '../model/duration.js';
import type {Environment} from '../model/session.js';
import {largestRequest} from '../protocol/frames.js';
import {callTool} from './call.js';
import {tools} from './tools.js';

const instructions =
  'clawd runs other coding agents for you, each in a window that the person can watch. Dispatch only work that is ' +
  'large and independent, then wait for the result. Where a text names a command such as `clawd wait`, use the tool ' +
  'of that name.';

/** How long a client lets a call run, unless CLAWD_TOOL_TIMEOUT says. A minute is the usual default. */
const usualTimeout = (client: string = ''): number => {
  if (client === 'claude-code') return 10 * minute;
  return client.startsWith('codex') ? 5 * minute : minute;
};

/** Serves clawd's tools on standard input and output, until the client closes them. */
export const main = async (): Promise<void> => {
  const {CLAWD_TOOL_TIMEOUT: setting, ...env} = process.env as Environment;
  const timeout = setting ? parseDuration(setting, 'CLAWD_TOOL_TIMEOUT') : undefined;
  const server = new Server({name: 'clawd', version: CLAWD_VERSION}, {capabilities: {tools: {}}, instructions});
  server.setRequestHandler(ListToolsRequestSchema, () => ({tools: tools()}));
  server.setRequestHandler(CallToolRequestSchema, ({params}, {signal}) => {
    const longestWait = Math.floor(0.9 * (timeout ?? usualTimeout(server.getClientVersion()?.name)));
    return callTool(params, {env, signal, longestWait});
  });

  const closed = new Promise<void>((resolve) => (server.onclose = resolve));
  // Closing also cancels a `wait`, which would otherwise keep this process alive and take a result that nobody reads.
  const close = (): void => void server.close();
  process.stdin.once('end', close);
  process.stdout.on('error', close);
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, {maxBufferSize: largestRequest}));
  await closed;
};
