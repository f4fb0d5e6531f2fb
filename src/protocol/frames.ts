import type {Failure} from '../model/errors.js';
import {textLimits} from '../model/limits.js';
import type {Environment} from '../model/session.js';

// A connection carries one request, then any number of progress frames and one answer. Each is a line of JSON.

/** What a caller says of itself. None of it can raise the caller's standing. */
export type Context = {
  /** The same on each retry of a request. */
  request: string;
  cwd: string;
  env?: Environment;
  /** The real path of the file that the text was read from. */
  file?: string;
  /** Set by the MCP server. `conversation` tells apart those that share one agent process. */
  mcp?: {conversation?: string};
  version: string;
  build: string;
};

export type Request = {verb: string; args: Record<string, unknown>; context: Context};

export type Frame =
  | {progress: unknown}
  | {reply: unknown}
  | {error: Failure}
  /** The supervisor with this pid is of an older build, and waits to be replaced. */
  | {outdated: number};

/** JSON can take six bytes for one, and an environment comes on top. */
export const largestRequest = 6 * textLimits.result + 2 * 1024 * 1024;

export const encode = (value: Request | Frame): string => `${JSON.stringify(value)}\n`;

/** Cuts a stream of bytes into lines, in time that grows only with its length. */
export class LineReader {
  #parts: Buffer[] = [];
  /** Bytes held for a line that has not ended. */
  held = 0;

  push(chunk: Buffer): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      lines.push(
        this.held === 0
          ? chunk.toString('utf8', start, end)
          : Buffer.concat([...this.#parts, chunk.subarray(start, end)]).toString(),
      );
      this.#parts = [];
      this.held = 0;
      start = end + 1;
    }
    if (start < chunk.length) {
      this.#parts.push(chunk.subarray(start));
      this.held += chunk.length - start;
    }
    return lines;
  }
}
