import {writeSync} from 'node:fs';
import {errnoOf, exitCodes, toFailure} from '../model/errors.js';
import {printable} from '../model/text.js';

/** What a verb has to say: `data` with `--json`, and else its text. */
export type Output = {data: unknown; text: () => string; exitCode?: number};

// process.stdout and process.stderr each take a millisecond or more to set up.
const write = (fd: number, text: string): void => {
  const bytes = Buffer.from(text === '' || text.endsWith('\n') ? text : `${text}\n`);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      // A reader such as `head` may leave early.
      if (errnoOf(error) === 'EPIPE') process.exit(0);
      if (errnoOf(error) !== 'EAGAIN') throw error;
      // The pipe is full, and another process has made it non-blocking.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
};

export const print = (text: string): void => write(1, text);

export const warn = (text: string): void => write(2, printable(text));

export const printOutput = ({data, text, exitCode = 0}: Output, json: boolean): number => {
  print(json ? JSON.stringify(data) : text());
  return exitCode;
};

export const printFailure = (error: unknown, json: boolean): number => {
  const failure = toFailure(error);
  if (json) print(JSON.stringify({error: failure}));
  else warn(`clawd: ${failure.message} [${failure.code}]`);
  return exitCodes[failure.code];
};
