import path from 'node:path';
import {fieldsOf} from '../../model/fields.js';
import {approvedCommands} from '../../agents/words.js';
import {isObject, type Json, planEdit, planJsonEdit} from '../../config/edit.js';
import {ClawdError} from '../../model/errors.js';
import {which} from '../../os/which.js';
import {setCapHooks, userSettingsFile} from '../../subagents/install.js';
import {claudeFolder} from '../../subagents/layout.js';
import {capHooks} from '../../subagents/wiring.js';
import {clawdCommand} from './clawd-command.js';
import type {SetupPlan} from './setup-plan.js';
import {outsideInstructions} from './setup-text.js';

const setRules = (file: string, settings: Json, rules: string[], remove: boolean): void => {
  const permissions = settings.permissions ?? {};
  const allowed = fieldsOf(permissions).allow ?? [];
  if (!isObject(permissions) || !Array.isArray(allowed)) {
    throw new ClawdError('bad_request', `${file}: "permissions.allow" must be a list.`);
  }
  const next: unknown[] = remove
    ? allowed.filter((rule) => !rules.includes(rule))
    : [...allowed, ...rules.filter((rule) => !allowed.includes(rule))];
  if (next.length === allowed.length) return;
  if (next.length > 0) permissions.allow = next;
  else delete permissions.allow;
  if (Object.keys(permissions).length > 0) settings.permissions = permissions;
  else delete settings.permissions;
};

export const planClaudeSetup = (env: NodeJS.ProcessEnv, remove: boolean): SetupPlan => {
  const file = userSettingsFile(env);
  const commands = approvedCommands();
  const notes = which('clawd', env.PATH)
    ? []
    : ['clawd is not on your PATH, and Claude Code will call it by name. Add it.'];
  const settings = planJsonEdit(file, (value) => {
    setCapHooks(file, value, remove ? {} : capHooks(clawdCommand(env)));
    setRules(
      file,
      value,
      commands.map((command) => `Bash(${command}:*)`),
      remove,
    );
    if (fieldsOf(value.sandbox).enabled === true) {
      notes.push(
        "Claude Code's sandbox keeps commands from clawd. Give it the tools: claude mcp add --scope user clawd -- clawd mcp",
      );
    }
  });
  const rules = planEdit(path.join(claudeFolder(env), 'rules', 'clawd.md'), () =>
    remove ? null : outsideInstructions.claude,
  );
  const verbs = commands.map((command) => command.split(' ')[1]).join(', ');
  return {
    steps: [
      {edit: settings, parts: ['the subagent cap, as a hook', `permission to run, unasked: clawd ${verbs}`]},
      {edit: rules, parts: ['instructions on how to dispatch and wait']},
    ],
    notes,
  };
};
