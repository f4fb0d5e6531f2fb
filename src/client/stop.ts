import {setTimeout as sleep} from 'node:timers/promises';
import {agentMarkedIn, markerVariable} from '../agents/environment.js';
import type {Paths} from '../config/paths.js';
import {ClawdError, toFailure} from '../model/errors.js';
import type {Environment, ProcessId} from '../model/session.js';
import {isAlive, isSame, lineageOf} from '../os/processes.js';
import {system} from '../os/system.js';
import type {Reply} from '../protocol/replies.js';
import {countWindows, endServer} from '../tmux/end-server.js';
import {runningServer, type Server} from '../tmux/server-record.js';
import {ask} from './ask.js';

const answerWithin = 3000;
const finishWithin = 30_000;

/** The owner's own orderly stop. Null if it hangs, is gone or is broken. */
const askOwner = async (paths: Paths, server: Server, yes: boolean): Promise<Reply<'stop'> | null> => {
  const giveUp = new AbortController();
  let timer = setTimeout(() => giveUp.abort(), answerWithin);
  let owner: ProcessId | null = null;
  const onProgress = (pid: unknown): void => {
    owner = system.inspect(Number(pid));
    clearTimeout(timer);
    timer = setTimeout(() => giveUp.abort(), finishWithin);
  };
  try {
    const reply = await ask('stop', {yes}, {paths, signal: giveUp.signal, onProgress});
    for (let tries = 0; [owner ?? server, server].some(isAlive) && tries < 1000; tries++) await sleep(3);
    return reply;
  } catch (error) {
    if (['has_children', 'not_allowed', 'unknown_caller'].includes(toFailure(error).code)) throw error;
    return null;
  } finally {
    clearTimeout(timer);
  }
};

/** With no supervisor to judge the caller, it judges itself by the same signs. */
const isThePerson = (server: Server): boolean =>
  !lineageOf(process.pid)?.some((info) => isSame(info, server)) &&
  !agentMarkedIn(process.env as Environment) &&
  (system.adoptOrphans !== undefined || !process.env[markerVariable]);

/** Ends an instance and everything in it, whatever state its owner is in. Null if it was not running. */
export const stopInstance = async (paths: Paths, yes: boolean): Promise<Reply<'stop'> | null> => {
  const server = runningServer(paths);
  if (!server) return null;
  const reply = await askOwner(paths, server, yes);
  if (reply) {
    if (isAlive(server)) await endServer(paths, server);
    return reply;
  }
  if (!isThePerson(server)) throw new ClawdError('not_allowed', 'Only the person may use "stop". Ask them.');
  const closed = await countWindows(paths, server);
  if (closed !== 0 && !yes) {
    throw new ClawdError(
      'has_children',
      'The supervisor does not answer, and sessions may be live.\nAdd --yes to end them.',
    );
  }
  await endServer(paths, server);
  return {closed: closed ?? 0};
};
