import {randomUUID} from 'node:crypto';
import {existsSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {realPath} from '../../config/paths.js';
import {contains} from '../../model/paths.js';
import {capWiring} from '../../subagents/wiring.js';
import type {Launch, LaunchSpec} from '../agent.js';
import {levelArgs} from '../levels.js';
import {fieldsOf, homeOf} from '../observe/fields.js';
import {resetFiles} from '../observe/files.js';
import {approvedCommands, approvedTools, mcpVariables, option} from '../words.js';
import {mergeHooks, sessionHooks} from './hooks.js';
import {readRule, settingOf} from './settings.js';

const mostMentions = 50;

/** Claude Code attaches any file that a prompt names as `@path`, and asks nobody, since it takes that for the user's wish. */
const attachesGuardedFile = (brief: string, spec: LaunchSpec): boolean => {
  const mentions = [...brief.matchAll(/(?<![\w.])@(?:"([^"]+)"|(\S+))/g)].map(
    ([, quoted, bare]) => quoted ?? bare ?? '',
  );
  const names = mentions.flatMap((name) => [name, name.split('#')[0] ?? '', name.replace(/\W+$/, '')]);
  const files = [...new Set(names)].map((name) => path.resolve(spec.cwd, name.replace(/^~(?=\/|$)/, homeOf(spec.env))));
  const isGuarded = (file: string): boolean =>
    existsSync(file) && (!contains(realPath(spec.cwd), realPath(file)) || readRule(file, spec) !== null);
  return new Set(mentions).size > mostMentions || files.some(isGuarded);
};

const firstPrompt = (spec: LaunchSpec): string[] => {
  if (spec.brief === null) return [];
  const byFile = spec.permissions !== 'full' && attachesGuardedFile(spec.brief, spec);
  return ['--', byFile ? `Your task is in the file ${spec.briefFile}. Read all of it, and do as it says.` : spec.brief];
};

export const launchClaude = (spec: LaunchSpec): Launch => {
  const {folder, launcher, resume} = spec;
  // Its sandbox, where the user has turned that on, keeps a command from the supervisor's socket.
  const sandboxed = settingOf(spec, ({sandbox}) => fieldsOf(sandbox).enabled) === true;
  const mcpServers = {clawd: {command: launcher, args: ['mcp'], env: mcpVariables(spec)}};
  const allow = [
    ...approvedCommands().map((command) => `Bash(${command}:*)`),
    ...(sandboxed ? approvedTools().map((tool) => `mcp__clawd__${tool}`) : []),
    `Read(/${spec.briefFile.replaceAll(/[\\*?[\]()]/g, String.raw`\$&`)})`,
  ];
  const cap = capWiring(launcher, spec.subagentLimit);
  const settings = path.join(folder, 'claude-settings.json');
  const hooks = mergeHooks(sessionHooks(spec), cap.hooks);
  resetFiles(folder);
  writeFileSync(settings, JSON.stringify({permissions: {allow}, hooks, env: cap.env}), {mode: 0o600});

  const conversation = resume ?? randomUUID();
  const args = [
    ...option('settings', settings),
    ...option('mcp-config', sandboxed ? JSON.stringify({mcpServers}) : null),
    ...option(resume ? 'resume' : 'session-id', conversation),
    ...option('name', spec.title),
    ...option('model', spec.model),
    ...option('append-system-prompt', spec.instructions),
    ...levelArgs('claude', spec.permissions),
    ...firstPrompt(spec),
  ];
  return {args, conversation};
};
