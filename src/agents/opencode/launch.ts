import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {pathToFileURL} from 'node:url';
import type {Launch, LaunchSpec} from '../agent.js';
import {levelArgs} from '../levels.js';
import {type Fields, fieldsOf, textsOf} from '../../model/fields.js';
import {parseSettings} from '../observe/own-files.js';
import {resetFiles} from '../observe/files.js';
import {approvedTools, mcpVariables, option, toolTimeout} from '../words.js';
import {askRules, isOwnKey, keyFor} from './permissions.js';
import type {PluginOptions} from './plugin.js';

const pluginName = 'opencode-plugin.mjs';
const instructionsName = 'clawd-instructions.md';

/** opencode keeps its conversations in a database, so the plugin writes each reply's tokens here. */
export const usageFile = (folder: string): string => path.join(folder, 'usage.jsonl');

/** The settings already in the environment, without what clawd put there for a session above this one. */
const inheritedSettings = ({env}: LaunchSpec): Fields & {plugin: unknown[]; instructions: string[]} => {
  const {plugin, instructions, permission, ...rest} = parseSettings(env.OPENCODE_CONFIG_CONTENT ?? '');
  const rules = Object.entries(typeof permission === 'string' ? {'*': permission} : fieldsOf(permission));
  return {
    ...rest,
    plugin: Object.values(fieldsOf(plugin)).filter((entry) => !JSON.stringify(entry).includes(pluginName)),
    instructions: textsOf(instructions).filter((file) => path.basename(file) !== instructionsName),
    permission: Object.fromEntries(rules.filter(([key]) => !isOwnKey(key))),
  };
};

export const launchOpencode = (spec: LaunchSpec): Launch => {
  const {id, folder, resume} = spec;
  const settings = inheritedSettings(spec);
  const guarded = [...levelArgs('opencode', spec.permissions)];
  // It ignores a prompt that comes with `--session`.
  const prompt = resume ? null : spec.brief;
  const options: PluginOptions = {id, folder, usage: usageFile(folder), resume, guarded, prompted: prompt !== null};
  resetFiles(folder);
  settings.plugin.push([pathToFileURL(path.join(CLAWD_DIST, pluginName)).href, options]);
  if (spec.instructions !== null) {
    writeFileSync(path.join(folder, instructionsName), spec.instructions, {mode: 0o600});
    settings.instructions.push(path.join(folder, instructionsName));
  }
  const command = [spec.launcher, 'mcp'];
  const clawd = {type: 'local', command, enabled: true, environment: mcpVariables(spec), timeout: toolTimeout};
  settings.mcp = {...fieldsOf(settings.mcp), clawd};
  settings.permission = {
    ...fieldsOf(settings.permission),
    ...askRules(guarded),
    ...(spec.brief?.includes(spec.briefFile) && {[keyFor('external_directory')]: {[`${folder}/*`]: 'allow'}}),
    'clawd_*': spec.permissions === 'full' ? 'allow' : 'ask',
    ...Object.fromEntries(approvedTools().map((tool) => [`clawd_${tool}`, 'allow'])),
  };
  return {
    args: [...option('session', resume), ...option('model', spec.model), ...option('prompt', prompt)],
    env: {OPENCODE_CONFIG_CONTENT: JSON.stringify(settings)},
    conversation: resume ?? undefined,
    briefAsMessage: (resume && spec.brief) || undefined,
  };
};
