import {exitCodes, toFailure} from '../model/errors.js';
import {printable} from '../model/text.js';

/** What a verb has to say: `data` with `--json`, and else its text. */
export type Output = {data: unknown; text: () => string; exitCode?: number};

const write = (stream: NodeJS.WriteStream, text: string): void => {
  if (text === '') return;
  // A reader such as `head` may leave early.
  if (stream.listenerCount('error') === 0) stream.on('error', () => process.exit(0));
  stream.write(text.endsWith('\n') ? text : `${text}\n`);
};

export const print = (text: string): void => write(process.stdout, text);

export const warn = (text: string): void => write(process.stderr, printable(text));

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
