import {readFileSync, statSync} from 'node:fs';
import {homedir} from 'node:os';
import {parse} from 'jsonc-parser';
import {type Fields, fieldsFrom} from '../../model/fields.js';
import type {Environment} from '../../model/session.js';

/** A small file's text, or none. A pipe or a huge file in its place must not hold the supervisor up. */
export const readSmall = (file: string): string => {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size < 4 * 1024 * 1024 ? new TextDecoder().decode(readFileSync(file)) : '';
  } catch {
    return '';
  }
};

export const parseSettings = (text: string): Fields => fieldsFrom(() => parse(text));

/** An agent's own settings file, as far as it makes sense. The agent reports what does not. */
export const readSettings = (file: string): Fields => parseSettings(readSmall(file));

export const homeOf = (env: Environment): string => env.HOME || homedir();
