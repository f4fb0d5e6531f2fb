import {system} from '#src/os/system';

export const isRunning = (pid) => system.inspect(Number(pid))?.zombie === false;

export const onLinux = process.platform === 'linux';

/** macOS has no setsid program. */
export const setsid = `perl -MPOSIX -e 'setsid; exec @ARGV'`;

const detach = 'my $parent = $$; fork and exit; setsid; 1 while getppid == $parent; exec @ARGV';

/** A shell line that runs `script` as a daemon, with no parent and a POSIX session of its own. */
export const daemon = (script, prefix = '') =>
  `${prefix} perl -MPOSIX -e '${detach}' /bin/sh -c '${script}' </dev/null >/dev/null 2>&1`;
