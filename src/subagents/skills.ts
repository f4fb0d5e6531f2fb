import path from 'node:path';
import {fieldsOf, textOf} from '../model/fields.js';
import {readFields, readRange} from './files.js';

const frontMatter = (file: string): string | undefined => {
  try {
    const head = readRange(file, 0, 32 * 1024).toString();
    return /^\uFEFF?---\s*\n(.*?)\n---/s.exec(head)?.[1] ?? '';
  } catch {
    return undefined;
  }
};

const pluginFolders = (claude: string, plugin: string): string[] =>
  Object.entries(fieldsOf(readFields(path.join(claude, 'plugins', 'installed_plugins.json'))?.plugins))
    .filter(([name]) => name.startsWith(`${plugin}@`))
    .flatMap(([, installs]) => [installs].flat().flatMap((install) => textOf(fieldsOf(install).installPath) ?? []));

const andAbove = (folder: string): string[] =>
  folder === path.dirname(folder) ? [folder] : [folder, ...andAbove(path.dirname(folder))];

/** Whether a skill runs as a subagent. The hook's payload does not say, but the skill's own file does. */
export const skillForks = (skill: string, claude: string, projects: readonly string[]): boolean => {
  const parts = skill.replace(/^\//, '').split(':');
  const filesIn = (folder: string, name: string[]): string[] => [
    path.join(folder, 'skills', ...name, 'SKILL.md'),
    `${path.join(folder, 'commands', ...name)}.md`,
  ];
  const [plugin = '', ...inPlugin] = parts;
  const files = [
    ...[claude, ...projects.flatMap(andAbove).map((folder) => path.join(folder, '.claude'))].flatMap((folder) =>
      filesIn(folder, parts),
    ),
    ...(inPlugin.length > 0 ? pluginFolders(claude, plugin).flatMap((folder) => filesIn(folder, inPlugin)) : []),
  ];
  return files.some((file) => /^context:\s*(["']?)fork\1\s*(#.*)?$/m.test(frontMatter(file) ?? ''));
};
