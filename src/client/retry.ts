import {setTimeout as sleep} from 'node:timers/promises';
import type {Paths} from '../config/paths.js';
import {ClawdError} from '../model/errors.js';
import {declarationOf, type Verb} from '../protocol/requests.js';
import {runningServer} from '../tmux/server-record.js';
import {writeLaunchers} from './launchers.js';

const unreachable = (message: string): ClawdError => new ClawdError('unreachable', message);

const blocked = (paths: Paths, verb: Verb, errno: string): ClawdError => {
  const {tool} = declarationOf(verb);
  if (errno === 'EACCES') return unreachable(`${paths.socket} is not open to this user.`);
  const instead = tool ? `Use the MCP tool "${tool}" of the server "clawd" instead.` : 'Run this outside the sandbox.';
  return unreachable(`A sandbox blocks clawd's socket. ${instead}`);
};

/** Gives a function that takes a failed try, and resolves when another is worth making. */
export const retrier = (paths: Paths, verb: Verb, patience: number = 15_000): ((answer: object) => Promise<void>) => {
  let downSince = Date.now();
  return async (answer) => {
    const errno = 'broken' in answer ? answer.broken : undefined;
    if (errno === 'EPERM' || errno === 'EACCES') throw blocked(paths, verb, errno);
    if ('outdated' in answer) {
      writeLaunchers(paths);
      try {
        process.kill(Number(answer.outdated), 'SIGUSR2');
      } catch {
        // Another caller has replaced it already.
      }
    } else if (errno !== 'ENOENT' && errno !== 'ECONNREFUSED' && errno !== 'EAGAIN') {
      // It was there, and went in the middle of this request.
      downSince = Date.now();
    }
    // While its tmux server lives, the supervisor comes back by itself.
    if (!runningServer(paths))
      throw unreachable('The clawd supervisor is not running. A person can start it with "clawd start".');
    if (Date.now() - downSince >= patience) {
      throw unreachable(
        'The clawd supervisor does not answer. A person can try "clawd start", or end it with "clawd stop".',
      );
    }
    await sleep(25);
  };
};
