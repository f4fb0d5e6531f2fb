// The agents' formats are undocumented, so every value is read with no assumption about its shape.
import {readFileSync, statSync} from 'node:fs';
import {homedir} from 'node:os';
import {parse} from 'jsonc-parser';
import type {Environment} from '../../model/session.js';

export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});

export const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

export const textsOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.flatMap((item) => textOf(item) ?? []) : [];

export const countOf = (value: unknown): number =>
  typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0;

/** An ISO time in milliseconds; NaN, which fails every comparison, for anything else. */
export const timeOf = (value: unknown): number => Date.parse(textOf(value) ?? '');

/** The fields of what `read` gives; none if it throws. */
export const fieldsFrom = (read: () => unknown): Fields => {
  try {
    return fieldsOf(read());
  } catch {
    return {};
  }
};

export const parseFields = (json: string): Fields => fieldsFrom(() => JSON.parse(json));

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
