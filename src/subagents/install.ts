import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {fieldsOf} from '../model/fields.js';
import {isObject, type Json} from '../config/edit.js';
import {locate} from '../git/locate.js';
import {ClawdError} from '../model/errors.js';
import {claudeFolder} from './layout.js';
import {type Hooks, isCapCommand} from './wiring.js';

export const userSettingsFile = (env: NodeJS.ProcessEnv): string => path.join(claudeFolder(env), 'settings.json');

export const projectSettingsFile = (cwd: string): string =>
  path.join(locate(cwd)?.top ?? cwd, '.claude', 'settings.json');

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

const isOurs = (hook: unknown): boolean => isCapCommand(fieldsOf(hook).command);

const hasOurs = (group: unknown): boolean => listOf(fieldsOf(group).hooks).some(isOurs);

const withoutOurs = (group: unknown): unknown[] => {
  if (!hasOurs(group)) return [group];
  const hooks = listOf(fieldsOf(group).hooks).filter((hook) => !isOurs(hook));
  return hooks.length > 0 ? [{...fieldsOf(group), hooks}] : [];
};

/** The command with which Claude Code's settings run the cap before a launch, if they do. */
export const installedCap = (settings: Json): string | undefined =>
  listOf(fieldsOf(settings.hooks).PreToolUse)
    .flatMap((group) => listOf(fieldsOf(group).hooks).filter(isOurs))
    .map((hook) => String(fieldsOf(hook).command))[0];

/** Makes `wanted` the cap's only entries in Claude Code's settings. Everyone else's stay as they are. */
export const setCapHooks = (file: string, settings: Json, wanted: Hooks): void => {
  const hooks = settings.hooks ?? {};
  if (!isObject(hooks)) throw new ClawdError('bad_request', `${file}: "hooks" must be an object in braces.`);
  for (const event of Object.keys({...hooks, ...wanted})) {
    if (wanted[event] && !Array.isArray(hooks[event] ?? [])) {
      throw new ClawdError('bad_request', `${file}: "hooks.${event}" must be a list.`);
    }
    const groups = listOf(hooks[event]);
    if (isDeepStrictEqual(groups.filter(hasOurs), wanted[event] ?? [])) continue;
    const next = [...groups.flatMap(withoutOurs), ...(wanted[event] ?? [])];
    if (next.length > 0) hooks[event] = next;
    else delete hooks[event];
    if (Object.keys(hooks).length > 0) settings.hooks = hooks;
    else delete settings.hooks;
  }
};
