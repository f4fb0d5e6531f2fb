import {closeSync, openSync, readSync} from 'node:fs';
import {realPath} from '../config/paths.js';
import {ClawdError, errnoOf, messageOf} from '../model/errors.js';
import {decodeText} from '../model/text.js';
import {sizeLimit, spell, tooLarge} from '../protocol/check.js';
import type {Command} from '../protocol/declare.js';

const problems: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
};

/** At most `most` bytes, so that an endless input is refused as quickly as a large one. */
const readUpTo = async (file: string, most: number): Promise<Buffer> => {
  const buffer = Buffer.allocUnsafe(most);
  let length = 0;
  if (file === '-') {
    for await (const chunk of process.stdin) {
      length += (chunk as Buffer).copy(buffer, length);
      if (length === most) break;
    }
    return buffer.subarray(0, length);
  }
  const fd = openSync(file, 'r');
  for (let count = 1; count > 0 && length < most; length += count)
    count = readSync(fd, buffer, length, most - length, null);
  closeSync(fd);
  return buffer.subarray(0, length);
};

/** Replaces `--file` with the text that it holds, and gives the file's real path for the supervisor to judge. */
export const readFileArgument = async (
  {params, fileFills}: Command,
  args: Record<string, unknown>,
): Promise<string | undefined> => {
  const {file} = args;
  const param = fileFills === undefined ? undefined : params[fileFills];
  if (typeof file !== 'string' || fileFills === undefined || !param) return undefined;
  if (fileFills in args) throw new ClawdError('bad_request', `Give ${spell(fileFills, param)} or --file, not both.`);
  const name = file === '-' ? 'Standard input' : file;
  const real = file === '-' || file === '/dev/stdin' ? undefined : realPath(file);
  const limit = sizeLimit(param);
  // A pipe such as /dev/fd/63 has no real path that could be opened.
  const bytes = await readUpTo(real === undefined ? '-' : file.startsWith('/dev/') ? file : real, limit + 1).catch(
    (error: unknown) => {
      throw new ClawdError(
        'bad_request',
        `Cannot read ${name}: ${problems[errnoOf(error) ?? ''] ?? messageOf(error)}.`,
      );
    },
  );
  if (bytes.length > limit) throw tooLarge(name, limit);
  args[fileFills] = decodeText(bytes, name, param.limit === 'result');
  delete args.file;
  return real;
};
