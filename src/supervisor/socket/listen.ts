import {chmodSync, rmSync} from 'node:fs';
import {createServer, type Server, type Socket} from 'node:net';
import {ClawdError, toFailure} from '../../model/errors.js';
import {system} from '../../os/system.js';
import {encode, type Frame, largestRequest, LineReader} from '../../protocol/frames.js';
import type {Call} from '../core.js';

/** One connection's request, and the ways to answer it. */
export type Exchange = Pick<Call, 'gone' | 'progress' | 'afterReply'> & {pid: number; line: string};

const requestWithin = 5000;
const readWithin = 15_000;
/** What all callers together may have half sent, and again unread. A small request or answer always fits. */
const mostBuffered = 64 * 1024 * 1024;
const alwaysFits = 256 * 1024;
const mostConnections = 4096;

const busy = (): ClawdError =>
  new ClawdError('too_large', 'Too many large requests or answers are under way at once. Try again in a moment.');

type Buffered = {incoming: number; outgoing: number};

const readLine = (socket: Socket, buffered: Buffered): Promise<string> =>
  new Promise((resolve, reject) => {
    const lines = new LineReader();
    let counted = 0;
    const finish = (outcome: string | Error): void => {
      buffered.incoming -= counted;
      clearTimeout(timer);
      // The rest is thrown away, but still read: that is how the caller's leaving is noticed.
      socket.off('data', onData).off('close', onClose).off('end', onClose).resume();
      if (typeof outcome === 'string') resolve(outcome);
      else reject(outcome);
    };
    const onData = (chunk: Buffer): void => {
      // Garbage is refused at its first byte.
      const [line] = counted === 0 && chunk[0] !== 0x7b ? [''] : lines.push(chunk);
      if (line !== undefined) return finish(line);
      counted += chunk.length;
      buffered.incoming += chunk.length;
      if (counted > largestRequest)
        finish(new ClawdError('too_large', 'The request is larger than any that clawd takes.'));
      else if (counted > alwaysFits && buffered.incoming > mostBuffered) finish(busy());
    };
    const onClose = (): void => finish(new ClawdError('bad_request', 'The request was not sent whole.'));
    // After a stall of this process, what has arrived meanwhile is read first.
    const timer = setTimeout(
      () => setImmediate(() => socket.listeners('data').includes(onData) && onClose()),
      requestWithin,
    );
    socket.on('data', onData).on('close', onClose).on('end', onClose);
  });

const converse = async (
  socket: Socket,
  buffered: Buffered,
  answer: (exchange: Exchange) => Promise<Frame>,
): Promise<void> => {
  socket.on('error', () => {});
  const gone = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  const afterwards: Array<(received: boolean) => void> = [];
  const progress = (value: unknown): void => {
    if (socket.writableLength > 4 * alwaysFits) socket.destroy();
    else if (socket.writable) socket.write(encode({progress: value}));
  };

  let text: string;
  let whole = true;
  try {
    const peer = system.peer((socket as unknown as {_handle: {fd: number}})._handle.fd);
    if (!peer || peer.uid !== process.getuid?.())
      throw new ClawdError('unknown_caller', 'This clawd belongs to another user.');
    const line = await readLine(socket, buffered);
    text = encode(await answer({pid: peer.pid, line, gone, progress, afterReply: (then) => afterwards.push(then)}));
    if (text.length > alwaysFits && buffered.outgoing > mostBuffered) throw busy();
  } catch (error) {
    whole = false;
    text = encode({error: toFailure(error)});
  }

  buffered.outgoing += text.length;
  const timer = setTimeout(() => socket.destroy(), readWithin);
  const written = await new Promise<boolean>((resolve) =>
    socket.write(text, (error) => resolve(!error && !socket.destroyed)),
  );
  clearTimeout(timer);
  buffered.outgoing -= text.length;
  socket.destroy();
  for (const then of afterwards) then(whole && written);
};

/** Serves the socket. No caller can make it hold memory or a connection without bound. */
export const listen = async (file: string, answer: (exchange: Exchange) => Promise<Frame>): Promise<Server> => {
  const buffered = {incoming: 0, outgoing: 0};
  const server = createServer((socket) => void converse(socket, buffered, answer));
  server.maxConnections = mostConnections;
  rmSync(file, {force: true});
  await new Promise<void>((resolve, reject) =>
    server.once('error', reject).listen({path: file, backlog: 1024}, resolve),
  );
  chmodSync(file, 0o600);
  return server;
};
