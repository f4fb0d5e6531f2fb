import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  chmodSync,
} from 'node:fs';
import path from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {applyEdits, modify, type ParseError, parse} from 'jsonc-parser';
import {ClawdError, errnoOf, messageOf} from '../model/errors.js';
import {decodeText} from '../model/text.js';
import {errorAt, parseJsonc} from './jsonc.js';
import {realPath} from './paths.js';

/** A change to another program's file. Null stands for a file that does not exist. */
export type Edit = {file: string; before: string | null; after: string | null};

export type Json = Record<string, unknown>;

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const readExactly = (file: string): string | null => {
  try {
    return decodeText(readFileSync(file), file, true);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return null;
    throw error instanceof ClawdError
      ? error
      : new ClawdError('bad_request', `Cannot read ${file}: ${messageOf(error)}.`);
  }
};

/** Works out a change without making it. `change` sees no byte order mark, and gives null to delete the file. */
export const planEdit = (file: string, change: (text: string, eol: string) => string | null): Edit => {
  const before = readExactly(file);
  const mark = before?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = (before ?? '').slice(mark.length);
  const after = change(text, text.includes('\r\n') ? '\r\n' : '\n');
  if (after === text) return {file, before, after: before};
  return {file, before, after: after === null ? null : mark + after};
};

/** The object in a file that must be plain JSON. */
export const parseJsonObject = (file: string, text: string): Json => {
  if (text.trim() === '') return {};
  parseJsonc(file, text);
  const errors: ParseError[] = [];
  parse(text, errors, {disallowComments: true});
  if (errors[0])
    throw errorAt(file, text, errors[0].offset, 'plain JSON has no comments or trailing commas. Remove them.');
  const value: unknown = JSON.parse(text);
  if (!isObject(value)) throw errorAt(file, text, 0, 'the file must hold an object in braces.');
  return value;
};

type Difference = [location: string[], value: unknown];

const differences = (old: unknown, next: unknown, location: string[]): Difference[] => {
  if (!isObject(old) || !isObject(next)) return isDeepStrictEqual(old, next) ? [] : [[location, next]];
  return Object.keys({...old, ...next}).flatMap((key) => differences(old[key], next[key], [...location, key]));
};

/** Rewrites only the values that `change` alters, so the rest of the file keeps its layout. */
export const planJsonEdit = (file: string, change: (value: Json) => void): Edit =>
  planEdit(file, (text, eol) => {
    const old = parseJsonObject(file, text);
    const next = structuredClone(old);
    change(next);
    if (isDeepStrictEqual(old, next)) return text;
    if (Object.keys(next).length === 0) return `{}${eol}`;
    const indent = /^[\t ]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = {eol, insertSpaces: indent[0] === ' ', tabSize: indent.length};
    return differences(old, next, []).reduce(
      (edited, [location, value]) => applyEdits(edited, modify(edited, location, value, {formattingOptions})),
      text.trim() === '' ? `{}${eol}` : text,
    );
  });

export const changesFile = ({before, after}: Edit): boolean => before !== after;

const isLink = (file: string): boolean => lstatSync(file, {throwIfNoEntry: false})?.isSymbolicLink() ?? false;

const linkTarget = (file: string): string => {
  const real = realPath(file);
  // Only a link whose target is yet to be made is still a link here.
  return isLink(real) ? linkTarget(path.resolve(path.dirname(real), readlinkSync(real))) : real;
};

/** Replaces the file in one step, through any symlink and with its mode. */
export const applyEdit = (edit: Edit): void => {
  const {file, before, after} = edit;
  if (!changesFile(edit)) return;
  if (readExactly(file) !== before) {
    throw new ClawdError(
      'wrong_state',
      `${file} changed in the meantime, so it was left alone. Run the command again.`,
    );
  }
  const target = linkTarget(file);
  const draft = `${target}.clawd-${process.pid}`;
  try {
    if (after === null && !isLink(file)) return rmSync(file);
    mkdirSync(path.dirname(target), {recursive: true});
    if (before !== null) accessSync(target, constants.W_OK);
    writeFileSync(draft, after ?? '', {flush: true, mode: before === null ? 0o666 : 0o600});
    if (before !== null) chmodSync(draft, statSync(target).mode);
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new ClawdError('store_failed', `Cannot write ${target}, so it was left alone: ${messageOf(error)}.`);
  }
};
