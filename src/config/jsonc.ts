import {readFileSync} from 'node:fs';
import {type Node, type ParseError, parseTree, printParseErrorCode} from 'jsonc-parser';
import {ClawdError, errnoOf, messageOf} from '../model/errors.js';
import {decodeText} from '../model/text.js';

/** The text of a settings file; a missing file is an empty one. */
export const readSettingsText = (file: string): string => {
  try {
    return decodeText(readFileSync(file), file);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return '';
    throw error instanceof ClawdError
      ? error
      : new ClawdError('bad_request', `Cannot read ${file}: ${messageOf(error)}.`);
  }
};

/** An error that names the file and the line of `offset`. */
export const errorAt = (file: string, text: string, offset: number, problem: string): ClawdError =>
  new ClawdError('bad_request', `${file}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${problem}`);

/** JSON with comments and trailing commas. An empty text gives nothing. */
export const parseJsonc = (file: string, text: string): Node | undefined => {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, {allowTrailingComma: true, allowEmptyContent: true});
  const [first] = errors;
  if (!first) return tree;
  const problem = printParseErrorCode(first.error).replaceAll(/(?<=.)[A-Z]/g, ' $&');
  const found = JSON.stringify(text.slice(first.offset, first.offset + Math.min(first.length, 30)));
  throw errorAt(file, text, first.offset, `not valid JSON (${problem.toLowerCase()}, at ${found}).`);
};
