import {rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {parse} from 'smol-toml';
import type {Launch, LaunchSpec} from '../agent.js';
import {levelArgs} from '../levels.js';
import {countOf, fieldsFrom, fieldsOf, textOf} from '../../model/fields.js';
import {readSmall} from '../observe/own-files.js';
import {promptPendingFile} from '../observe/files.js';
import {approvedTools, mcpVariables, option, toolTimeout} from '../words.js';
import {codexHome} from './rollouts.js';

type Value = string | number | boolean | Value[] | {[key: string]: Value};

/** A value on one line of TOML, whose strings are JSON's but for two kinds of character. */
const inline = (value: Value): string => {
  if (typeof value === 'string') return JSON.stringify(value.replaceAll(/[\p{Surrogate}\u007F]/gu, '\uFFFD'));
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(',')}]`;
  const entries = Object.entries(value).map(([key, item]) => `${key}=${inline(item)}`);
  return `{${entries.join(',')}}`;
};

/** It gets no hooks, because Codex would ask the person to review them before it starts. */
const overridesFor = (spec: LaunchSpec): Record<string, Value> => {
  const own = fieldsFrom(() => parse(readSmall(path.join(codexHome(spec.env), 'config.toml'))));
  const agents = fieldsOf(own.agents);
  const ownLimit = countOf(agents.max_concurrent_threads_per_session ?? agents.max_threads) || Infinity;
  const instructions = [textOf(own.developer_instructions), spec.instructions].filter(Boolean).join('\n\n');
  return {
    // Its sandbox keeps a command from the supervisor's socket. An MCP server runs outside it.
    'mcp_servers.clawd': {
      command: spec.launcher,
      args: ['mcp'],
      env: mcpVariables(spec),
      enabled: true,
      tool_timeout_sec: toolTimeout / 1000,
      default_tools_approval_mode: 'prompt',
      tools: Object.fromEntries(approvedTools().map((tool) => [tool, {approval_mode: 'approve'}])),
    },
    // A login shell would reset the PATH, on which the session has `clawd`.
    allow_login_shell: false,
    'tui.terminal_title': ['run-state', 'thread-id', 'activity'],
    ...(spec.subagentLimit === 0
      ? {'agents.enabled': false}
      : {'agents.max_concurrent_threads_per_session': Math.min(spec.subagentLimit, ownLimit)}),
    ...(spec.instructions === null ? {} : {developer_instructions: instructions}),
  };
};

export const launchCodex = (spec: LaunchSpec): Launch => {
  if (spec.brief === null) rmSync(promptPendingFile(spec.folder), {force: true});
  else writeFileSync(promptPendingFile(spec.folder), '');
  return {
    args: [
      // The shared daemon would run its commands outside the session, with another session's environment.
      '--no-daemon',
      ...Object.entries(overridesFor(spec)).flatMap(([key, value]) => option('config', `${key}=${inline(value)}`)),
      ...option('model', spec.model),
      ...levelArgs('codex', spec.permissions),
      ...(spec.resume === null ? ['--'] : ['resume', '--', spec.resume]),
      ...(spec.brief === null ? [] : [spec.brief]),
    ],
    conversation: spec.resume ?? undefined,
  };
};
