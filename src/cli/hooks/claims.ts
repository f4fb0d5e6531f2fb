import path from 'node:path';
import {fieldsOf, textOf} from '../../model/fields.js';
import {realPath, resolvePaths} from '../../config/paths.js';
import {type Claimant, claimsFile, refuseEdit} from '../../git/claims.js';
import {ClawdError} from '../../model/errors.js';
import {readText} from '../../subagents/files.js';
import {type Hook, readPayload} from './hook.js';

export const claims: Hook = {
  help: `Usage: clawd hook claims

Refuse a Claude Code edit in another session's claim, or outside the session's own. Reads a hook payload on
standard input. Exits 0 to allow, 2 to refuse, and 1 if it could not check. Sessions that clawd launches have it.

Example:
  clawd hook claims < payload.json`,
  unchecked: 'The claims were not checked',
  run(args) {
    if (args.length > 0) throw new ClawdError('bad_request', `It takes no arguments, not "${args.join(' ')}".`);
    const {tool_name: tool, tool_input: input, cwd} = readPayload();
    const file = textOf(fieldsOf(input).file_path ?? fieldsOf(input).notebook_path);
    if (!file || !/^(Edit|MultiEdit|NotebookEdit|Write)$/.test(String(tool))) return null;
    const claimants = JSON.parse(readText(claimsFile(resolvePaths())) || '[]') as Claimant[];
    return refuseEdit(claimants, process.env.CLAWD_SESSION, realPath(path.resolve(textOf(cwd) ?? '.', file)));
  },
};
