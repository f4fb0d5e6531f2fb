import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {stringify} from 'smol-toml';
import type {Launch, LaunchSpec} from '../agent.js';
import {levelArgs} from '../levels.js';
import {mentionsGuardedFile} from '../mentions.js';
import {textsOf} from '../../model/fields.js';
import {chooseConversation} from '../observe/files.js';
import {approvedCommands, option} from '../words.js';
import {geminiFolder, trustOf, userSettings} from './files.js';

/** `--policy` replaces the user's own policies, so those are named again. Any rule of theirs outranks this one. */
const policies = ({folder, env}: LaunchSpec): string[] => {
  const file = path.join(folder, 'gemini-policy.toml');
  const rule = {toolName: 'run_shell_command', commandPrefix: approvedCommands(), decision: 'allow', priority: 0};
  writeFileSync(file, stringify({rule: [rule]}), {mode: 0o600});
  const own = textsOf(userSettings(env).policyPaths);
  return [...(own.length > 0 ? own : [path.join(geminiFolder(env), 'policies')]), file];
};

/** Its own tools read nothing outside its folder, and it asks about an `@path` there without a change of title. */
const taskOf = (spec: LaunchSpec, brief: string): string => {
  const command = `clawd show ${spec.id} --brief`;
  if (mentionsGuardedFile(spec)) return `To get your task, run: ${command}`;
  return brief.includes(spec.briefFile) ? `${brief}\n\nIf you cannot read that file, run: ${command}` : brief;
};

export const launchGemini = (spec: LaunchSpec): Launch => {
  const {brief, instructions, resume} = spec;
  const conversation = resume ?? chooseConversation(spec.folder);
  // It has no option for standing instructions.
  const prompt = brief && [taskOf(spec, brief), resume ? null : instructions].filter(Boolean).join('\n\n');
  // It loses a prompt that comes with `--resume`. And it restarts once it is given trust, which fails if the
  // conversation has begun.
  const later = resume !== null || trustOf(spec) === 'asks';
  return {
    args: [
      ...policies(spec).flatMap((policy) => option('policy', policy)),
      ...option(resume ? 'resume' : 'session-id', conversation),
      ...option('model', spec.model),
      ...levelArgs('gemini', spec.permissions),
      ...option('prompt-interactive', later ? null : prompt),
    ],
    briefAsMessage: (later && prompt) || undefined,
  };
};
