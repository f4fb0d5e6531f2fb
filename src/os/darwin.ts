import {kinfoProcSize, readKinfoProc, readProcArgs, readWorkingFolder, vnodePathInfoSize} from './darwin-records.js';
import {cFunction, socketOption} from './libc.js';
import type {System} from './types.js';

const sysctl = cFunction('int sysctl(void *, unsigned int, void *, void *, void *, size_t)');
const getsid = cFunction('int getsid(int)');
const getpeereid = cFunction('int getpeereid(int, void *, void *)');
const procListPids = cFunction('int proc_listpids(uint32_t, uint32_t, void *, int)');
const procPidInfo = cFunction('int proc_pidinfo(int, int, uint64_t, void *, int)');

const CTL_KERN = 1;
const KERN_PROC = 14;
const KERN_PROC_PID = 1;
const KERN_PROCARGS2 = 49;
const ARG_MAX = 1024 * 1024;
const PROC_ALL_PIDS = 1;
const PROC_PPID_ONLY = 6;
const PROC_PIDVNODEPATHINFO = 9;
const SOL_LOCAL = 0;
const LOCAL_PEERPID = 2;

const query = (name: number[], room: number): Buffer | null => {
  const record = Buffer.allocUnsafe(room);
  const size = BigUint64Array.of(BigInt(room));
  // A process that does not exist gives success and no bytes.
  const found = sysctl(Int32Array.from(name), name.length, record, size, null, 0) === 0 && size[0] !== 0n;
  return found ? record.subarray(0, Number(size[0])) : null;
};

const listPids = (kind: number, value: number): number[] => {
  const pids = new Int32Array(procListPids(kind, value, null, 0) / 4 + 256);
  return [...pids.subarray(0, procListPids(kind, value, pids, pids.byteLength) / 4)].filter(Boolean);
};

export const darwin: System = {
  // proc_pidinfo refuses other users' processes, and a terminal's `login` is root's.
  inspect: (pid) => {
    const record = query([CTL_KERN, KERN_PROC, KERN_PROC_PID, pid], kinfoProcSize);
    return record && {...readKinfoProc(record), session: getsid(pid)};
  },
  environment: (pid) => {
    const record = query([CTL_KERN, KERN_PROCARGS2, pid], ARG_MAX);
    return record && readProcArgs(record);
  },
  workingFolder: (pid) => {
    const record = Buffer.alloc(vnodePathInfoSize);
    return procPidInfo(pid, PROC_PIDVNODEPATHINFO, 0, record, record.length) > 0 ? readWorkingFolder(record) : null;
  },
  children: (pid) => listPids(PROC_PPID_ONLY, pid),
  allPids: () => listPids(PROC_ALL_PIDS, 0),
  peer: (fd) => {
    const [pid] = socketOption(fd, SOL_LOCAL, LOCAL_PEERPID, 1) ?? [];
    const uid = new Uint32Array(1);
    return pid && getpeereid(fd, uid, new Uint32Array(1)) === 0 ? {pid, uid: uid[0] ?? -1} : null;
  },
  availableMemory: () => null,
};
