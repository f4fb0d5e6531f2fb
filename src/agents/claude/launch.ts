import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {capWiring} from '../../subagents/wiring.js';
import type {Launch, LaunchSpec} from '../agent.js';
import {levelArgs} from '../levels.js';
import {mentionsGuardedFile} from '../mentions.js';
import {fieldsOf} from '../../model/fields.js';
import {chooseConversation, resetFiles} from '../observe/files.js';
import {approvedCommands, approvedTools, mcpVariables, option} from '../words.js';
import {mergeHooks, sessionHooks} from './hooks.js';
import {readRule, settingOf} from './settings.js';

const firstPrompt = (spec: LaunchSpec): string[] => {
  if (spec.brief === null) return [];
  // It attaches any file that a prompt names, and asks nobody, since it takes that for the user's wish.
  const byFile = spec.permissions !== 'full' && mentionsGuardedFile(spec, (file) => readRule(file, spec) !== null);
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

  const conversation = resume ?? chooseConversation(folder);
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
  return {args};
};
