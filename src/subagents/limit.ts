import {findNodeAtLocation} from 'jsonc-parser';
import {errorAt, parseJsonc, readSettingsText} from '../config/jsonc.js';
import {ClawdError} from '../model/errors.js';
import {defaultSubagents, mostSubagents} from '../model/limits.js';

const range = `must be a whole number from 0 to ${mostSubagents}`;

export const parseLimit = (text: string): number => {
  if (/^\d+$/.test(text) && Number(text) <= mostSubagents) return Number(text);
  throw new ClawdError('bad_request', `--limit ${range}, and "${text}" is not.`);
};

/** `limits.subagents` alone. Checking the whole file would cost the hook more than all of its own work. */
export const configuredLimit = (file: string): number => {
  const text = readSettingsText(file);
  const tree = text ? parseJsonc(file, text) : undefined;
  const node = tree && findNodeAtLocation(tree, ['limits', 'subagents']);
  if (!node) return defaultSubagents;
  const value: unknown = node.value;
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= mostSubagents) return value;
  throw errorAt(file, text, node.offset, `limits.subagents ${range}.`);
};
