import {closeSync, existsSync, openSync, readdirSync, readFileSync, readlinkSync, readSync} from 'node:fs';
import {cFunction, errno, socketOption} from './libc.js';
import {type ProcessInfo, type System, toEnvironment} from './types.js';

const prctl = cFunction('int prctl(int, unsigned long, unsigned long, unsigned long, unsigned long)');
const PR_SET_CHILD_SUBREAPER = 36;
const SOL_SOCKET = 1;
const SO_PEERCRED = 17;

const unlessGone = <Value>(read: () => Value): Value | null => {
  try {
    return read();
  } catch {
    return null;
  }
};

const scratch = Buffer.allocUnsafe(4096);

// readFileSync allocates 64 KB for each file in /proc, whose sizes are unknown.
const readStart = (file: string): string => {
  const fd = openSync(file, 'r');
  try {
    return scratch.toString('utf8', 0, readSync(fd, scratch));
  } finally {
    closeSync(fd);
  }
};

// Start times count from the boot, so they name a process only together with it.
let boot: string | undefined;

const inspect = (pid: number): ProcessInfo | null => {
  const stat = unlessGone(() => readStart(`/proc/${pid}/stat`));
  if (!stat) return null;
  // The name may hold spaces and brackets of its own.
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ', 20);
  boot ??= readStart('/proc/sys/kernel/random/boot_id').slice(0, 8);
  return {
    pid,
    start: `${boot}:${fields[19]}`,
    parent: Number(fields[1]),
    session: Number(fields[3]),
    hasTerminal: fields[4] !== '0',
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    // A process whose first thread has ended reads as a zombie while its other threads go on.
    zombie: (fields[0] === 'Z' || fields[0] === 'X') && Number(fields[17]) <= 1,
  };
};

const allPids = (): number[] => readdirSync('/proc').map(Number).filter(Boolean);

const kernelListsChildren = existsSync('/proc/thread-self/children');

const children = (pid: number): number[] => {
  if (!kernelListsChildren) return allPids().filter((other) => inspect(other)?.parent === pid);
  return (unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [])
    .flatMap(
      (thread) => unlessGone(() => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').split(' ')) ?? [],
    )
    .map(Number)
    .filter(Boolean);
};

export const linux: System = {
  inspect,
  allPids,
  children,
  environment: (pid) => unlessGone(() => toEnvironment(readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0'))),
  workingFolder: (pid) => unlessGone(() => readlinkSync(`/proc/${pid}/cwd`)),
  peer: (fd) => {
    const [pid, uid = -1] = socketOption(fd, SOL_SOCKET, SO_PEERCRED, 3) ?? [];
    return pid ? {pid, uid: uid >>> 0} : null;
  },
  adoptOrphans: () => {
    if (prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) !== 0) throw new Error(`prctl failed with errno ${errno()}`);
  },
  availableMemory: () => {
    const kilobytes = /^MemAvailable: +(\d+)/m.exec(readStart('/proc/meminfo'))?.[1];
    return kilobytes ? Number(kilobytes) * 1024 : null;
  },
};
