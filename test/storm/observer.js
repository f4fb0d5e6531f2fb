import {readdirSync, readFileSync, readlinkSync} from 'node:fs';
import {readTask} from './journal.js';

// It reads the kernel's process table, and shares no code with clawd.

const attempt = (read) => {
  try {
    return read();
  } catch {
    return '';
  }
};

const identity = (pid) => {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat && fields[0] !== 'Z' ? {start: fields[19], leader: fields[3] === pid} : null;
};

/** Every live process that works in `folder`. Whatever else a process of the crowd sheds, it keeps that. */
export const processesIn = (folder) =>
  readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && attempt(() => readlinkSync(`/proc/${pid}/cwd`)) === folder)
    .flatMap((pid) => {
      const found = identity(pid);
      const session = /(?:^|\0)CLAWD_SESSION=(\w+)/.exec(
        attempt(() => readFileSync(`/proc/${pid}/environ`, 'utf8')),
      )?.[1];
      const command = attempt(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
      return found
        ? [{pid, ...found, session, task: found.leader && command.includes('agent.js') ? readTask(command) : null}]
        : [];
    });

/** Gives `look`, which checks the limits against one moment of the process table. */
export const observe = (folder, limits, violate) => {
  const places = new Map();
  const peaks = {total: 0, children: 0, roots: 0, depth: 0};
  const look = () => {
    // A listing takes time. Those that are still there after it were all alive at one moment.
    const alive = processesIn(folder).filter(({pid, start}) => identity(pid)?.start === start);
    for (const {session, task} of alive) if (session && task) places.set(session, task);
    // A dispatched session counts while any process of its lives. A root may leave some behind.
    const dispatched = [...new Set(alive.map(({session}) => session))]
      .map((id) => places.get(id))
      .filter((place) => place?.depth > 0);
    const now = {
      total: dispatched.length,
      children: Math.max(
        0,
        ...dispatched.map(({parent}) => dispatched.filter((other) => other.parent === parent).length),
      ),
      roots: alive.filter(({task}) => task?.depth === 0).length,
      depth: Math.max(0, ...dispatched.map(({depth}) => depth)),
    };
    for (const [name, value] of Object.entries(now)) {
      if (value > limits[name] && value > peaks[name])
        violate(`limits.${name} is ${limits[name]}, and the process table showed ${value}`);
      peaks[name] = Math.max(peaks[name], value);
    }
  };
  return {look, peaks};
};
