import {readFileSync} from 'node:fs';
import type {Fields} from '../../model/fields.js';
import {ClawdError} from '../../model/errors.js';
import {parseFields} from '../../subagents/files.js';

/** A program that an agent runs around its own tool calls. */
export type Hook = {
  help: string;
  /** What did not happen if it breaks, for the warning. */
  unchecked: string;
  /** Gives the reason for refusing the call, or null to let it go ahead. */
  run: (args: string[]) => string | null | Promise<string | null>;
};

export const readPayload = (): Fields => {
  const payload = parseFields(readFileSync(0, 'utf8').replace(/^\uFEFF/, ''));
  if (typeof payload?.tool_name === 'string') return payload;
  throw new ClawdError('bad_request', "Standard input is not a tool call in the JSON of Claude Code's hooks.");
};
