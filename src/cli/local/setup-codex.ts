import {statSync} from 'node:fs';
import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {parse, stringify, TomlError} from 'smol-toml';
import {fieldsOf} from '../../model/fields.js';
import {codexHome} from '../../agents/codex/rollouts.js';
import {approvedTools, toolTimeout} from '../../agents/words.js';
import {type Edit, type Json, planEdit} from '../../config/edit.js';
import {ClawdError, messageOf} from '../../model/errors.js';
import type {Environment} from '../../model/session.js';
import {clawdCommand} from './clawd-command.js';
import type {SetupPlan} from './setup-plan.js';
import {outsideInstructions} from './setup-text.js';

/** The settings as clawd's server and all the rest. */
const split = (file: string, text: string): {server: unknown; rest: Json} => {
  try {
    const {mcp_servers: servers, ...others} = structuredClone(parse(text, {integersAsBigInt: 'asNeeded'}));
    const {clawd: server, ...otherServers} = fieldsOf(servers);
    return {server, rest: {others, otherServers}};
  } catch (error) {
    const line = error instanceof TomlError ? `, line ${error.line}` : '';
    throw new ClawdError('bad_request', `${file}${line}: ${messageOf(error).split('\n')[0]}.`);
  }
};

/** Adds a block after a blank line, in the file's own line endings. */
const appended = (text: string, block: string, eol: string): string =>
  text + (text === '' ? '' : text.endsWith('\n') ? eol : eol + eol) + block.replaceAll('\n', eol);

// Its tables are found by their headers: Codex rewrites this file, and may put its own tables between any marks that clawd left.
const withoutServer = (text: string): string => {
  const kept: string[] = [];
  let held: string[] = [];
  let inside = false;
  for (const line of text.split(/(?<=\n)/)) {
    // Blank lines and comments go with whatever follows them.
    if (/^\s*(#|$)/.test(line)) held.push(line);
    else {
      if (/^\s*\[/.test(line)) inside = /^\s*\[\s*mcp_servers\.("?)clawd\1\s*[.\]]/.test(line);
      kept.push(...(inside ? held.filter((each) => each.trim() !== '') : [...held, line]));
      held = [];
    }
  }
  return [...kept, ...held].join('');
};

const planServer = (file: string, server: Json | undefined): Edit =>
  planEdit(file, (text, eol) => {
    const before = split(file, text);
    if (isDeepStrictEqual(before.server, server)) return text;
    const bare = withoutServer(text);
    const next = server ? appended(bare, `${stringify({mcp_servers: {clawd: server}}).trim()}\n`, eol) : bare;
    try {
      if (isDeepStrictEqual(split(file, next), {server, rest: before.rest})) return next === '' ? null : next;
    } catch {
      // Reported below, in terms of the file as it is.
    }
    throw new ClawdError(
      'bad_request',
      `${file}: give each MCP server a [mcp_servers.NAME] table of its own, and try again.`,
    );
  });

const [begin, end] = ['<!-- clawd: begin -->', '<!-- clawd: end -->'];
const ourBlock = new RegExp(String.raw`(?:(?<=\n)\r?\n)?${begin}(?:(?!${begin}).)*?${end}(?:\r?\n)?`, 's');

const planInstructions = (file: string, wanted: boolean): Edit =>
  planEdit(file, (text, eol) => {
    const block = `${begin}\n${outsideInstructions.codex}${end}\n`;
    if (wanted && text.includes(block.replaceAll('\n', eol))) return text;
    const bare = text.replace(ourBlock, '');
    return wanted ? appended(bare, block, eol) : bare === text ? text : bare || null;
  });

export const planCodexSetup = (env: NodeJS.ProcessEnv, remove: boolean): SetupPlan => {
  const home = codexHome(env as Environment);
  const [command, clawd] = clawdCommand(env);
  const server = {
    command,
    args: [clawd, 'mcp'],
    env_vars: ['CLAWD_HOME', 'XDG_STATE_HOME', 'XDG_CONFIG_HOME'],
    tool_timeout_sec: toolTimeout / 1000,
    default_tools_approval_mode: 'prompt',
    env: {CLAWD_TOOL_TIMEOUT: `${toolTimeout / 1000}s`},
    tools: Object.fromEntries(approvedTools().map((tool) => [tool, {approval_mode: 'approve'}])),
  };
  const [usual, override] = [path.join(home, 'AGENTS.md'), path.join(home, 'AGENTS.override.md')];
  // Codex reads only the override, where there is one.
  const read = statSync(override, {throwIfNoEntry: false})?.size ? override : usual;
  return {
    steps: [
      {
        edit: planServer(path.join(home, 'config.toml'), remove ? undefined : server),
        parts: ['the MCP server clawd', `permission to call, unasked: ${approvedTools().join(', ')}`],
      },
      ...(remove ? [usual, override] : [read]).map((file) => ({
        edit: planInstructions(file, !remove),
        parts: ['instructions on how to dispatch and wait'],
      })),
    ],
    notes: [],
  };
};
