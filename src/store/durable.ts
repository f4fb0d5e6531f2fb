import {
  closeSync,
  fdatasync,
  fsync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import {promisify} from 'node:util';
import {ClawdError, errnoOf, messageOf} from '../model/errors.js';

const syncData = promisify(fdatasync);
const syncAll = promisify(fsync);

const withFile = async (file: string, flags: string, use: (fd: number) => Promise<void>): Promise<void> => {
  const fd = openSync(file, flags, 0o600);
  try {
    await use(fd);
  } finally {
    closeSync(fd);
  }
};

// Writing to the page cache takes less time than a trip to the thread pool; only the wait for the disk goes there.
const write = (file: string, flags: string, data: string): Promise<void> => {
  mkdirSync(path.dirname(file), {recursive: true, mode: 0o700});
  return withFile(file, flags, (fd) => {
    writeFileSync(fd, data);
    return syncData(fd);
  });
};

const failed = (file: string, error: unknown): ClawdError =>
  new ClawdError(
    'store_failed',
    errnoOf(error) === 'ENOSPC'
      ? `The disk that holds ${file} is full. Free some space and try again.`
      : `Cannot write ${file}: ${messageOf(error)}.`,
  );

/** Replaces a file whole or not at all, and resolves once that is on the disk. */
export const replaceFile = async (file: string, data: string): Promise<void> => {
  const draft = `${file}.tmp`;
  try {
    await write(draft, 'w', data);
    renameSync(draft, file);
    await withFile(path.dirname(file), 'r', syncAll);
  } catch (error) {
    try {
      rmSync(draft, {force: true});
    } catch {
      // The first error is the one to report.
    }
    throw failed(file, error);
  }
};

export const toLines = (records: readonly unknown[]): string =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Adds one JSON line for each record. The blank line before them closes a line that a crash left half written. */
export const appendRecords = async (file: string, records: readonly unknown[]): Promise<void> => {
  try {
    await write(file, 'a', `\n${toLines(records)}`);
  } catch (error) {
    throw failed(file, error);
  }
};

/** A file's text, or null if there is no such file. */
export const readIfThere = (file: string): string | null => {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return null;
    throw new ClawdError('store_failed', `Cannot read ${file}: ${messageOf(error)}.`);
  }
};

/** The records of a JSON-lines file. A half-written line was never acknowledged, and is passed over. */
export const readRecords = <Entry>(file: string): Entry[] =>
  (readIfThere(file) ?? '').split('\n').flatMap((line) => {
    try {
      return line ? [JSON.parse(line) as Entry] : [];
    } catch {
      return [];
    }
  });
