import path from 'node:path';
import {realPath} from '../../config/paths.js';
import {contains} from '../../model/paths.js';
import type {Environment} from '../../model/session.js';
import {type Fields, fieldsOf, textOf} from '../../model/fields.js';
import {homeOf, readSettings} from '../observe/own-files.js';
import {modifiedAt, namesIn} from '../observe/folders.js';

type Where = {cwd: string; env: Environment};

export const geminiFolder = (env: Environment): string => path.join(env.GEMINI_CLI_HOME || homeOf(env), '.gemini');

export const userSettings = (env: Environment): Fields => readSettings(path.join(geminiFolder(env), 'settings.json'));

export const trustFile = (env: Environment): string =>
  env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || path.join(geminiFolder(env), 'trustedFolders.json');

/** What the user has told Gemini CLI of this folder. While it asks, its title says "Ready". */
export const trustOf = ({cwd, env}: Where): 'trusted' | 'refused' | 'asks' => {
  if (env.GEMINI_CLI_TRUST_WORKSPACE) return env.GEMINI_CLI_TRUST_WORKSPACE === 'true' ? 'trusted' : 'refused';
  if (fieldsOf(fieldsOf(userSettings(env).security).folderTrust).enabled === false) return 'trusted';
  const [, choice] =
    Object.entries(readSettings(trustFile(env)))
      .filter(([folder, rule]) =>
        contains(realPath(rule === 'TRUST_PARENT' ? path.dirname(folder) : folder), realPath(cwd)),
      )
      .sort(([left], [right]) => right.length - left.length)[0] ?? [];
  if (choice === undefined) return 'asks';
  return choice === 'DO_NOT_TRUST' ? 'refused' : 'trusted';
};

/** A conversation's transcript. A resume leaves a second, empty one beside it, so the earliest name is taken. */
export const findTranscript = ({cwd, env}: Where, conversation: string): string | undefined => {
  const {projects} = readSettings(path.join(geminiFolder(env), 'projects.json'));
  const project = textOf(fieldsOf(projects)[cwd] ?? fieldsOf(projects)[realPath(cwd)]);
  if (!project) return undefined;
  const chats = path.join(geminiFolder(env), 'tmp', project, 'chats');
  return namesIn(chats)
    .filter((name) => name.endsWith(`-${conversation.slice(0, 8)}.jsonl`))
    .sort((left, right) => left.length - right.length || left.localeCompare(right))
    .map((name) => path.join(chats, name))
    .find((file) => modifiedAt(file) > 0);
};
