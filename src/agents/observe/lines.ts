import {closeSync, constants, fstatSync, openSync, readSync} from 'node:fs';
import {open} from 'node:fs/promises';
import {type Fields, parseFields} from '../../model/fields.js';

const mebibyte = 1024 * 1024;
const longestLine = 16 * mebibyte;
const chunkSize = 256 * 1024;
const readOnly = constants.O_RDONLY | constants.O_NONBLOCK;

type Take = (record: Fields) => void;

/** Takes chunks of JSON lines, and parses only the lines that hold one of `marks`. */
const splitter = (marks: readonly string[], take: Take) => {
  let parts: Buffer[] = [];
  let length = 0;
  const hold = (part: Buffer): void => {
    length += part.length;
    if (length > longestLine) parts = [];
    else if (part.length > 0) parts.push(part);
  };
  return {
    push(chunk: Buffer): void {
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
        hold(chunk.subarray(start, end));
        const line = parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
        [parts, length] = [[], 0];
        if (marks.some((mark) => line.includes(mark))) take(parseFields(line.toString()));
      }
      // A copy, because the caller uses its buffer again.
      hold(Buffer.from(chunk.subarray(start)));
    },
  };
};

/** Gives a function that reads a file's new lines to the end, in small steps that leave the event loop free. */
export const lineReader = (file: string, marks: readonly string[], take: Take): (() => Promise<void>) => {
  let offset = 0;
  let lines = splitter(marks, take);
  return async () => {
    const handle = await open(file, readOnly).catch(() => null);
    if (!handle) return;
    try {
      const stats = await handle.stat();
      if (!stats.isFile()) return;
      if (stats.size < offset) [offset, lines] = [0, splitter(marks, take)];
      const buffer = Buffer.allocUnsafe(Math.min(chunkSize, stats.size - offset));
      while (offset < stats.size) {
        const {bytesRead} = await handle.read(buffer, 0, buffer.length, offset);
        if (bytesRead === 0) break;
        offset += bytesRead;
        lines.push(buffer.subarray(0, bytesRead));
      }
    } finally {
      await handle.close();
    }
  };
};

/** Gives a function that reads a file's new lines at once. It serves the present, so it skips a long past. */
export const tailReader = (file: string, marks: readonly string[], take: Take): (() => void) => {
  let offset = 0;
  let lines = splitter(marks, take);
  const unread = (): Buffer | null => {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(file, readOnly);
      const {size} = fstatSync(descriptor);
      const earliest = Math.max(0, size - (offset === 0 ? mebibyte : longestLine));
      if (offset < earliest || offset > size) [offset, lines] = [earliest, splitter(marks, take)];
      const buffer = Buffer.allocUnsafe(size - offset);
      return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
    } catch {
      return null;
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  };
  return () => {
    const chunk = unread();
    if (!chunk) return;
    offset += chunk.length;
    lines.push(chunk);
  };
};
