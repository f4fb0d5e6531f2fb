import {connect} from 'node:net';
import {type Paths, resolvePaths} from '../config/paths.js';
import {ClawdError, errnoOf, fromFailure} from '../model/errors.js';
import type {Environment} from '../model/session.js';
import {type Context, encode, type Frame, LineReader, type Request} from '../protocol/frames.js';
import type {Reply} from '../protocol/replies.js';
import {type Args, declarationOf, type Verb} from '../protocol/requests.js';
import {checkRunFolder} from './run-folder.js';

export type AskOptions = Partial<Pick<Context, 'cwd' | 'file' | 'mcp'>> & {
  paths?: Paths;
  /** By default this process's own. */
  env?: Environment;
  signal?: AbortSignal;
  onProgress?: (progress: unknown) => void;
  /** How long a supervisor that is on its way back is waited for. */
  patience?: number;
};

type Answer = Exclude<Frame, {progress: unknown}> | {broken: string | undefined};

const exchange = (socketPath: string, request: Request, {signal, onProgress}: AskOptions): Promise<Answer> =>
  new Promise((resolve) => {
    const lines = new LineReader();
    const socket = connect({path: socketPath, signal});
    socket.on('data', (chunk: Buffer) => {
      for (const frame of lines.push(chunk).map((line) => JSON.parse(line) as Frame)) {
        if ('progress' in frame) onProgress?.(frame.progress);
        else resolve(frame);
      }
    });
    socket.on('error', (error) => resolve({broken: errnoOf(error)})).on('close', () => resolve({broken: undefined}));
    socket.write(encode(request));
  });

const currentFolder = (): string => {
  try {
    return process.cwd();
  } catch {
    // It has been deleted, which matters only to a request that would work there.
    return process.env.PWD ?? '/';
  }
};

/** Sends a request to the supervisor. If that restarts meanwhile, the same request is sent again, and acts once. */
export const ask = async <V extends Verb>(verb: V, args: Args<V>, options: AskOptions = {}): Promise<Reply<V>> => {
  const {paths = resolvePaths(), cwd = currentFolder(), file, mcp, signal} = options;
  checkRunFolder(paths);
  const began = Date.now();
  const env = declarationOf(verb).sendsEnvironment ? (options.env ?? ({...process.env} as Environment)) : undefined;
  const request = `${began.toString(36)}-${process.pid}-${Math.random().toString(36).slice(2)}`;
  const context = {request, cwd, env, file, mcp, version: CLAWD_VERSION, build: CLAWD_BUILD};
  let retry: ((answer: Answer) => Promise<void>) | undefined;
  for (let sent: Record<string, unknown> = args; ;) {
    const answer = await exchange(paths.socket, {verb, args: sent, context}, options);
    if ('reply' in answer) return answer.reply as Reply<V>;
    if ('error' in answer) throw fromFailure(answer.error);
    if (signal?.aborted) throw new ClawdError('unreachable', 'The supervisor did not answer in time.');
    retry ??= (await import('./retry.js')).retrier(paths, verb, options.patience);
    await retry(answer);
    // This process may be older than the supervisor that comes back, which it must not then replace.
    context.version = '0';
    const {timeout} = args as Args<'wait'>;
    if (verb === 'wait' && timeout) sent = {...args, timeout: Math.max(0, began + timeout - Date.now())};
  }
};
