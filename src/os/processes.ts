import type {ProcessId} from '../model/session.js';
import {system} from './system.js';
import type {ProcessInfo} from './types.js';

export const isSame = (left: ProcessId, right: ProcessId | null | undefined): boolean =>
  left.pid === right?.pid && left.start === right.start;

export const idOf = ({pid, start}: ProcessId): ProcessId => ({pid, start});

/** Whether that very process still runs, and not another with its pid. */
export const isAlive = (id: ProcessId): boolean => {
  const info = system.inspect(id.pid);
  return info !== null && !info.zombie && isSame(id, info);
};

export const inspectAll = (pids: readonly number[]): ProcessInfo[] => pids.flatMap((pid) => system.inspect(pid) ?? []);

/** A process and then its ancestors, or null if it has gone. */
export const lineageOf = (pid: number): ProcessInfo[] | null => {
  for (let attempt = 0; attempt < 8; attempt++) {
    const chain: ProcessInfo[] = [];
    for (let info = system.inspect(pid); info; info = info.parent > 0 ? system.inspect(info.parent) : null) {
      chain.push(info);
    }
    const top = chain.at(-1);
    if (!top || chain[0]?.zombie) return null;
    // An ancestor that exits during the walk cuts it short, which would make a session's process look like an outsider.
    if (top.parent === 0 || system.inspect(top.pid)?.parent === top.parent) return chain;
  }
  return null;
};

/** These processes and all below them, without the dead. */
export const withDescendants = (tops: readonly ProcessInfo[]): ProcessInfo[] => {
  const found = new Map(tops.map((info) => [info.pid, info]));
  for (const {pid} of found.values()) {
    for (const child of inspectAll(system.children(pid))) found.set(child.pid, child);
  }
  return [...found.values()].filter(({zombie}) => !zombie);
};

/** Signals a process only if it is still the one that was meant. */
export const signal = (id: ProcessId, name: NodeJS.Signals): void => {
  try {
    if (isAlive(id)) process.kill(id.pid, name);
  } catch {
    // It has just gone, or it is not ours to signal; whoever waits for its end looks again.
  }
};
