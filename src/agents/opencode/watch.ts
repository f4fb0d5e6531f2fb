import type {Signal, Watcher, WatchSpec} from '../agent.js';
import {textOf} from '../../model/fields.js';
import {signalsFile} from '../observe/files.js';
import {watchFile} from '../observe/folders.js';
import {tailReader} from '../observe/lines.js';
import {post} from '../observe/mailbox.js';
import {changesOnly} from '../observe/reporter.js';
import {usageFile} from './launch.js';

const activities = ['working', 'needs_input', 'idle', 'unknown'] as const;

export const watchOpencode = (spec: WatchSpec): Watcher => {
  const report = changesOnly(spec.report);
  const latest: Signal = {conversation: spec.conversation ?? undefined};

  const read = tailReader(signalsFile(spec.folder), ['{'], (record) => {
    const activity = activities.find((name) => name === record.activity);
    if (activity) Object.assign(latest, {activity, waitingFor: textOf(record.waitingFor) ?? null});
    latest.conversation = textOf(record.conversation) ?? latest.conversation;
    latest.lastWords = textOf(record.lastWords) ?? latest.lastWords;
  });
  const refresh = (): void => {
    read();
    report({...latest, transcript: latest.conversation && usageFile(spec.folder)});
  };
  const stop = watchFile(signalsFile(spec.folder), refresh);
  const timer = setTimeout(refresh).unref();

  return {
    refresh,
    get deliver() {
      return latest.activity && latest.conversation ? (text: string) => post(spec.folder, text) : undefined;
    },
    close() {
      clearTimeout(timer);
      stop();
    },
  };
};
