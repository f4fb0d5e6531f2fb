import {closeSync, openSync, readdirSync, readFileSync, readSync} from 'node:fs';
import {type Fields, fieldsOf} from '../model/fields.js';
import {errnoOf} from '../model/errors.js';

/** Null for text that is not JSON, such as a line that is still being written. */
export const parseFields = (text: string): Fields | null => {
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    return null;
  }
};

/** What `read` gives, or `absent` where there is no such file. Any other failure is thrown. */
export const unlessMissing = <T>(read: () => T, absent: T): T => {
  try {
    return read();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return absent;
    throw error;
  }
};

export const readText = (file: string): string => unlessMissing(() => readFileSync(file, 'utf8'), '');

export const readFields = (file: string): Fields | null => parseFields(readText(file));

export const listFolder = (folder: string): string[] => unlessMissing(() => readdirSync(folder), []);

// Fresh memory for each of many small reads costs more than the reads.
const scratch = Buffer.allocUnsafe(64 * 1024);

/** The bytes are good only until the next call. */
export const readRange = (file: string, start: number, length: number): Buffer => {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = length <= scratch.length ? scratch : Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, start));
  } finally {
    closeSync(descriptor);
  }
};
