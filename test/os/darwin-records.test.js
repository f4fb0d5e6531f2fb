import test from 'ava';
import koffi from 'koffi';
import {kinfoProcSize, readKinfoProc, readProcArgs} from '#src/os/darwin-records';

// The fields of <sys/proc.h> and <sys/sysctl.h> by type, so that a C layout engine checks the offsets.
const pointer = 'void *';
const timeval = koffi.struct({tv_sec: 'int64_t', tv_usec: 'int32_t'});
const fields = (type, names) => Object.fromEntries(names.split(' ').map((name) => [name, type]));
const externProc = koffi.struct({
  p_starttime: timeval,
  ...fields(pointer, 'p_vmspace p_sigacts'),
  p_flag: 'int',
  p_stat: 'char',
  ...fields('int', 'p_pid p_oppid p_dupfd'),
  ...fields(pointer, 'user_stack exit_thread'),
  ...fields('int', 'p_debugger sigwait p_estcpu p_cpticks p_pctcpu'),
  ...fields(pointer, 'p_wchan p_wmesg'),
  ...fields('int', 'p_swtime p_slptime'),
  ...fields(timeval, 'it_interval it_value p_rtime'),
  ...fields('uint64_t', 'p_uticks p_sticks p_iticks'),
  p_traceflag: 'int',
  p_tracep: pointer,
  p_siglist: 'int',
  p_textvp: pointer,
  ...fields('int', 'p_holdcnt p_sigmask p_sigignore p_sigcatch'),
  ...fields('char', 'p_priority p_usrpri p_nice'),
  p_comm: koffi.array('char', 17),
  ...fields(pointer, 'p_pgrp p_addr'),
  ...fields('short', 'p_xstat p_acflag'),
  p_ru: pointer,
});
const kinfoProc = koffi.struct({
  kp_proc: externProc,
  ...fields(pointer, 'e_paddr e_sess'),
  e_pcred: koffi.struct({
    pc_lock: koffi.array('char', 72),
    pc_ucred: pointer,
    ...fields('int', 'p_ruid p_svuid p_rgid p_svgid p_refcnt'),
  }),
  e_ucred: koffi.struct({cr_ref: 'int', cr_uid: 'int', cr_ngroups: 'short', cr_groups: koffi.array('int', 16)}),
  e_vm: koffi.struct({dummy: 'int', dummy2: pointer, dummy3: koffi.array('int', 5), dummy4: koffi.array(pointer, 3)}),
  ...fields('int', 'e_ppid e_pgid'),
  e_jobc: 'short',
  ...fields('int', 'e_tdev e_tpgid'),
  e_tsess: pointer,
  e_wmesg: koffi.array('char', 8),
  e_xsize: 'int',
  ...fields('short', 'e_xrssize e_xccount e_xswrss'),
  e_flag: 'int',
  e_login: koffi.array('char', 12),
  e_spare: koffi.array('int', 4),
});

test('a kinfo_proc is read at the offsets that its C declaration gives', (t) => {
  t.is(koffi.sizeof(kinfoProc), kinfoProcSize);
  const record = Buffer.alloc(kinfoProcSize);
  const put = (field, type, value, struct = externProc) =>
    koffi.encode(record, koffi.offsetof(struct, field), type, value);
  put('p_starttime', timeval, {tv_sec: 1_800_000_000, tv_usec: 42});
  put('p_flag', 'int', 0x4006);
  put('p_stat', 'char', 5);
  put('p_pid', 'int', 501);
  put('p_comm', koffi.array('char', 17), 'claude');
  put('e_ppid', 'int', 77, kinfoProc);
  t.deepEqual(readKinfoProc(record), {
    pid: 501,
    parent: 77,
    start: '1800000000.42',
    hasTerminal: true,
    zombie: true,
    name: 'claude',
  });
});

test("the environment is told from the arguments, and from the kernel's own strings after it", (t) => {
  const record = Buffer.from('\u0003\0\0\0/bin/sh\0\0\0\0sh\0\0CLAUDECODE=argument\0A=1\0B=x=y\0\0\0ptr_munge=\0');
  t.deepEqual(readProcArgs(record), {A: '1', B: 'x=y'});
});
