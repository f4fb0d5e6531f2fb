import type {Environment} from '../model/session.js';
import {type ProcessInfo, toEnvironment} from './types.js';

// Offsets in the 64-bit structures of <sys/sysctl.h>, <sys/proc.h> and <sys/proc_info.h>.

export const kinfoProcSize = 648;
export const vnodePathInfoSize = 2352;

const P_CONTROLT = 0x2;
const SZOMB = 5;

const textAt = (record: Buffer, offset: number, length: number): string =>
  record.toString('utf8', offset, offset + length).split('\0', 1)[0] ?? '';

/** `struct kinfo_proc`, which does not hold the POSIX session. */
export const readKinfoProc = (record: Buffer): Omit<ProcessInfo, 'session'> => ({
  start: `${record.readBigInt64LE(0)}.${record.readInt32LE(8)}`, // p_starttime
  hasTerminal: (record.readInt32LE(32) & P_CONTROLT) !== 0, // p_flag
  zombie: record[36] === SZOMB, // p_stat
  pid: record.readInt32LE(40), // p_pid
  name: textAt(record, 243, 17), // p_comm
  parent: record.readInt32LE(560), // e_ppid
});

/** `pvi_cdir.vip_path` of `struct proc_vnodepathinfo`. */
export const readWorkingFolder = (record: Buffer): string => textAt(record, 152, 1024);

/** KERN_PROCARGS2: the argument count, the program's path, padding, the arguments, then the environment. */
export const readProcArgs = (record: Buffer): Environment => {
  const [, ...padded] = record.toString('utf8', 4).split('\0');
  const entries = padded.slice(padded.findIndex(Boolean) + record.readInt32LE(0));
  const end = entries.indexOf('');
  return toEnvironment(end === -1 ? entries : entries.slice(0, end));
};
