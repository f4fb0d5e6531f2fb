import path from 'node:path';
import type {Environment} from '../../model/session.js';
import {homeOf} from '../observe/own-files.js';
import {namesIn} from '../observe/folders.js';

export const codexHome = (env: Environment): string => env.CODEX_HOME || path.join(homeOf(env), '.codex');

/** A thread's id starts with the time at which it was made. */
const madeAt = (thread: string): number => Number.parseInt(thread.replace('-', '').slice(0, 12), 16);

const day = 24 * 60 * 60 * 1000;

/** The rollouts, Codex's transcripts, that were begun between two times. Their folders are named in its local time. */
export const rolloutsBetween = (sessions: string, from: number, to: number): string[] => {
  const files: string[] = [];
  for (let time = from - day; time <= to + day; time += day) {
    const folder = path.join(sessions, ...new Date(time).toISOString().slice(0, 10).split('-'));
    files.push(...namesIn(folder).map((name) => path.join(folder, name)));
  }
  return files.filter((file) => file.endsWith('.jsonl'));
};

export const threadOf = (rollout: string): string | undefined =>
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(path.basename(rollout))?.[0];

/** The rollout of the thread whose id starts so. A thread has none before its first prompt. */
export const findRollout = (env: Environment, start: string): string | undefined =>
  rolloutsBetween(path.join(codexHome(env), 'sessions'), madeAt(start), madeAt(start)).find((file) =>
    threadOf(file)?.startsWith(start),
  );
