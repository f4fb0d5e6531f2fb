import type {Environment, ProcessId} from '../model/session.js';

export type ProcessInfo = ProcessId & {
  parent: number;
  /** The POSIX session. */
  session: number;
  hasTerminal: boolean;
  name: string;
  /** Dead, and not yet collected by its parent. */
  zombie: boolean;
};

/** What clawd asks of a kernel. A process that has gone or is hidden gives null. */
export type System = {
  inspect: (pid: number) => ProcessInfo | null;
  /** The environment that the process was started with. */
  environment: (pid: number) => Environment | null;
  workingFolder: (pid: number) => string | null;
  children: (pid: number) => number[];
  allPids: () => number[];
  /** Who is at the other end of a unix socket. */
  peer: (fd: number) => {pid: number; uid: number} | null;
  /** Makes this process the parent of its orphaned descendants. Absent where the kernel cannot. */
  adoptOrphans?: () => void;
  availableMemory: () => number | null;
};

/** Reads `NAME=value` entries. */
export const toEnvironment = (entries: readonly string[]): Environment => {
  const env: Environment = {};
  for (const entry of entries) {
    const equals = entry.indexOf('=');
    if (equals > 0) env[entry.slice(0, equals)] = entry.slice(equals + 1);
  }
  return env;
};
