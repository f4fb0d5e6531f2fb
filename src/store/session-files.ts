import {rmSync} from 'node:fs';
import path from 'node:path';
import {type Paths, sessionFolder} from '../config/paths.js';
import type {Message, Result} from '../protocol/views.js';
import {appendRecords, readIfThere, readRecords, replaceFile} from './durable.js';

// Text that can be large lives in each session's folder, so that the state file stays small.

type Run = {id: string; run: number};

/** What a run left behind besides its result. */
export type Remains = {lastWords: string | null; unclaimed: string[]; screen: string};

const fileOf = (paths: Paths, id: string, name: string): string => path.join(sessionFolder(paths, id), name);

const perRun = <Content>(name: string) => {
  const file = (paths: Paths, {id, run}: Run): string => fileOf(paths, id, `${name}-${run}.json`);
  return {
    write: (paths: Paths, run: Run, content: Content): Promise<void> =>
      replaceFile(file(paths, run), JSON.stringify(content)),
    read: (paths: Paths, run: Run): Content | null => readRecords<Content>(file(paths, run))[0] ?? null,
  };
};

export const results = perRun<Result>('result');

export const remains = perRun<Remains>('remains');

export const briefFile = (paths: Paths, {id, run}: Run): string => fileOf(paths, id, `brief-${run}.md`);

export const readBrief = (paths: Paths, run: Run): string => readIfThere(briefFile(paths, run)) ?? '';

export const appendMessage = (paths: Paths, to: string, message: Message): Promise<void> =>
  appendRecords(fileOf(paths, to, 'messages.jsonl'), [message]);

export const readMessages = (paths: Paths, to: string): Message[] => readRecords(fileOf(paths, to, 'messages.jsonl'));

export const removeSessionFiles = (paths: Paths, id: string): void =>
  rmSync(sessionFolder(paths, id), {recursive: true, force: true});
