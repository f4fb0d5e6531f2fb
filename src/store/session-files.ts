import {cpSync, rmSync} from 'node:fs';
import path from 'node:path';
import {type Paths, sessionFolder} from '../config/paths.js';
import type {Message, Result} from '../protocol/views.js';
import {appendRecords, readIfThere, readRecords, replaceFile} from './durable.js';

// Text that can be large lives in each session's folder, so that the state file stays small.

type Run = {id: string; run: number};

/** What a run left behind besides its result. */
export type Remains = {lastWords: string | null; unclaimed: string[]};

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

export const screens = perRun<string>('screen');

export const briefFile = (paths: Paths, {id, run}: Run): string => fileOf(paths, id, `brief-${run}.md`);

export const readBrief = (paths: Paths, run: Run): string => readIfThere(briefFile(paths, run)) ?? '';

export const appendMessage = (paths: Paths, to: string, message: Message): Promise<void> =>
  appendRecords(fileOf(paths, to, 'messages.jsonl'), [message]);

/** Oldest first. A retry after a crash can have written one twice. */
export const readMessages = (paths: Paths, to: string): Message[] => {
  const messages = readRecords<Message>(fileOf(paths, to, 'messages.jsonl'));
  return [...new Map(messages.map((message) => [message.id, message])).values()];
};

export const removeSessionFiles = (paths: Paths, id: string): void =>
  rmSync(sessionFolder(paths, id), {recursive: true, force: true});

export const copyMessages = (paths: Paths, from: string, to: string): void =>
  cpSync(fileOf(paths, from, 'messages.jsonl'), fileOf(paths, to, 'messages.jsonl'));
