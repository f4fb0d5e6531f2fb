import path from 'node:path';
import ignore from 'ignore';
import {realPath} from '../../config/paths.js';
import {locate} from '../../git/locate.js';
import {contains} from '../../model/paths.js';
import type {Environment} from '../../model/session.js';
import {type Fields, fieldsOf, textsOf} from '../../model/fields.js';
import {homeOf, readSettings} from '../observe/own-files.js';
import {namesIn} from '../observe/folders.js';

type Where = {cwd: string; env: Environment};

/** One file of settings, with the folders that its rules mean by a leading slash. */
type Layer = {settings: Fields; bases: string[]};

export const configFolder = (env: Environment): string => env.CLAUDE_CONFIG_DIR || path.join(homeOf(env), '.claude');

const managedFolder = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

/** The settings files that apply in a folder, the weakest first. They are only ever read. */
export const settingsLayers = ({cwd, env}: Where): Layer[] => {
  const checkout = locate(cwd);
  const projects = [...new Set([checkout?.repository ?? cwd, checkout?.top ?? cwd, cwd])];
  const dropIns = namesIn(path.join(managedFolder, 'managed-settings.d')).map((name) => `managed-settings.d/${name}`);
  const layer = (folder: string, name: string, ...bases: string[]): Layer => ({
    settings: readSettings(path.join(folder, name)),
    bases: [...bases, cwd],
  });
  return [
    layer(configFolder(env), 'settings.json', configFolder(env)),
    ...projects.flatMap((project) =>
      ['settings.json', 'settings.local.json'].map((name) => layer(path.join(project, '.claude'), name, project)),
    ),
    ...['managed-settings.json', ...dropIns].map((name) => layer(managedFolder, name)),
  ];
};

/** The value of a setting in the strongest file that has it. */
export const settingOf = (where: Where, pick: (settings: Fields) => unknown): unknown =>
  settingsLayers(where)
    .map(({settings}) => pick(settings))
    .findLast((value) => value !== undefined);

/** A rule's pattern in gitignore's terms, and the folders that it is relative to. */
const anchor = (pattern: string, bases: string[], {cwd, env}: Where): [string, string[]] => {
  if (pattern.startsWith('//')) return [pattern.slice(1), ['/']];
  if (pattern.startsWith('~/')) return [pattern.slice(1), [homeOf(env)]];
  // People write an absolute path with one slash, and mean it.
  if (pattern.startsWith('/')) return [pattern, [...bases, '/']];
  return [pattern.replace(/^\.\//, ''), [cwd, ...bases]];
};

const covers = (rule: string, file: string, bases: string[], where: Where): boolean => {
  const match = /^Read(?:\((.*)\))?$/s.exec(rule.trim());
  if (!match) return false;
  if (!match[1]) return true;
  const [pattern, folders] = anchor(match[1], bases, where);
  const matcher = ignore({allowRelativePaths: true}).add(pattern);
  return folders
    .flatMap((folder) => [folder, realPath(folder)])
    .some((folder) => folder !== file && contains(folder, file) && matcher.ignores(path.relative(folder, file)));
};

/** The first `deny` or `ask` rule that covers reading a file, by its name or by the file that it links to. */
export const readRule = (file: string, where: Where): string | null => {
  for (const {settings, bases} of settingsLayers(where)) {
    const {deny, ask} = fieldsOf(settings.permissions);
    const rule = [...textsOf(deny), ...textsOf(ask)].find((candidate) =>
      [file, realPath(file)].some((name) => covers(candidate, name, bases, where)),
    );
    if (rule) return rule;
  }
  return null;
};
