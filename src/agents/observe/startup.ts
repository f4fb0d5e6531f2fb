import {readFileSync} from 'node:fs';
import type {Signal} from '../agent.js';
import {namesIn} from './folders.js';

export const startupDialog: Signal = {
  activity: 'needs_input',
  waitingFor: 'a question at start-up, such as whether to trust the folder',
};

const readProc = (file: string): string => {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
};

/** The milliseconds for which a process and those below it have run or waited to run. Only Linux tells. */
const effortOf = (pid: number | string): number => {
  let effort = 0;
  for (const task of namesIn(`/proc/${pid}/task`)) {
    const [running = 0, waiting = 0] = readProc(`/proc/${pid}/task/${task}/schedstat`).split(' ').map(Number);
    effort += (running + waiting) / 1e6;
    for (const child of readProc(`/proc/${pid}/task/${task}/children`).match(/\d+/g) ?? []) effort += effortOf(child);
  }
  return effort;
};

const step = 250;
const longestStart = 20_000;
const whileBlocked = 2000;

type Startup = {
  pid: number;
  startedAt: number;
  /** How long it may be silent and at rest before that means a dialog. */
  patience: number;
  /** Whether there is any sign that it is past its start. */
  started: () => boolean;
  changed: () => void;
};

/**
 * An agent gives no signal while a dialog holds up its start. So one that is silent and has come to rest is taken to be
 * asking. One that is merely slow, as when twenty start at once, is still using the processor.
 */
export const watchStartup = ({
  pid,
  startedAt,
  patience,
  started,
  changed,
}: Startup): {blocked: () => boolean; stop: () => void} => {
  let blocked = false;
  let effort = 0;
  let restingSince = Date.now();
  let timer: NodeJS.Timeout;
  const look = (): void => {
    if (started()) {
      if (!blocked) return;
      blocked = false;
      return changed();
    }
    if (!blocked) {
      const now = Date.now();
      const before = effort;
      effort = effortOf(pid);
      if (effort - before > step / 5) restingSince = now;
      const rested = now - restingSince >= (effort === 0 ? patience * 4 : patience);
      blocked = rested || now - startedAt > longestStart;
      if (blocked) changed();
    }
    if (!stopped) timer = setTimeout(look, blocked ? whileBlocked : step).unref();
  };
  let stopped = false;
  timer = setTimeout(look, step).unref();
  return {
    blocked: () => blocked && !started(),
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
};
