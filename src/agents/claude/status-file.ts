import path from 'node:path';
import type {WatchSpec} from '../agent.js';
import {countOf, type Fields, parseFields} from '../../model/fields.js';
import {readSmall} from '../observe/own-files.js';
import {namesIn, watchFolder} from '../observe/folders.js';
import {configFolder} from './settings.js';

/** Follows `sessions/<pid>.json`, in which Claude Code keeps its status. */
export const followStatusFile = (
  {env, pid, startedAt}: WatchSpec,
  conversation: () => string | null,
  changed: () => void,
): {read: () => Fields | null; stop: () => void} => {
  const folder = path.join(configFolder(env), 'sessions');
  let own: string | undefined;
  let last: Fields | null = null;

  const load = (name: string): Fields => parseFields(readSmall(path.join(folder, name)));
  // Behind a wrapper script the pid is another. A killed process leaves its file behind.
  const isOwn = (name: string): boolean => {
    const status = /^\d+\.json$/.test(name) ? load(name) : {};
    return countOf(status.startedAt) >= startedAt && (status.pid === pid || status.sessionId === conversation());
  };

  return {
    read() {
      own ??= isOwn(`${pid}.json`) ? `${pid}.json` : namesIn(folder).find(isOwn);
      const status = own ? load(own) : {};
      // It is empty for a moment while it is rewritten.
      if (Object.keys(status).length > 0) last = status;
      return last;
    },
    stop: watchFolder(folder, (name) => {
      if (name === null || (own ? name === own : isOwn(name))) changed();
    }),
  };
};
