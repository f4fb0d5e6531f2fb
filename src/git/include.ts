import {constants} from 'node:fs';
import {cp, readFile, stat} from 'node:fs/promises';
import path from 'node:path';
import {realPath} from '../config/paths.js';
import {ClawdError} from '../model/errors.js';
import {contains} from '../model/paths.js';
import {decodeText} from '../model/text.js';
import type {Checkout} from './locate.js';
import {asInput, entries, gitAt} from './run.js';

/** Copies the ignored files that `.worktreeinclude` names. It has the syntax of `.gitignore`. */
export const copyIncluded = async (from: Checkout, top: string): Promise<void> => {
  const list = path.join(from.top, '.worktreeinclude');
  if (!(await stat(list).catch(() => null))?.isFile()) return;
  // Git would match nothing in UTF-16 or in lines that end in CR alone, and not say so.
  if (/\r(?!\n)/.test(decodeText(await readFile(list), list))) {
    throw new ClawdError('bad_request', `${list} has lines that end in CR alone. Save it with LF or CRLF.`);
  }
  const git = gitAt(from);
  const named = entries(await git(['ls-files', '-z', '--others', '--ignored', `--exclude-from=${list}`]));
  if (named.length === 0) return;
  // "./" keeps a name that starts with a colon from being read as pathspec magic.
  const ignored = await git.attempt(['check-ignore', '-z', '--stdin'], {
    input: asInput(named.map((file) => `./${file}`)),
  });
  for (const file of entries(ignored.stdout)) {
    const destination = path.join(top, file);
    // The base commit may have a symlink where the caller has a folder.
    if (file.endsWith('/') || !contains(top, realPath(destination))) continue;
    await cp(path.join(from.top, file), destination, {
      force: false,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
};
