import {setTimeout as sleep} from 'node:timers/promises';
import {system} from '#src/os/system';
import {cpuOf, figure, memoryOf} from './measure.js';
import {rig} from './rig.js';

const seconds = 30;

/** What a clawd that nobody watches costs. */
export const idle = async (t) => {
  console.log('\nIdle, with no terminal');
  const clawd = await rig(t);
  const {supervisor, tmux} = clawd.status;
  let sessions = 0;
  const overhead = () => {
    const helpers = system.children(tmux.pid).filter((pid) => system.inspect(pid)?.name === 'cat');
    return [supervisor.pid, tmux.pid, ...helpers].reduce((sum, pid) => sum + memoryOf(pid, 'Pss_Anon'), 0);
  };
  const readings = [];
  for (const count of [20, 200]) {
    sessions += (await clawd.fill(count - sessions)).length;
    // V8 tidies its heap some seconds after a burst of work.
    await sleep(15_000);
    const cpu = () => cpuOf(supervisor.pid) + cpuOf(tmux.pid);
    const before = cpu();
    await sleep(seconds * 1000);
    figure(`CPU with ${count} sessions, owner and tmux`, `${((cpu() - before) / seconds / 10).toFixed(3)}%`);
    figure(`  the owner's memory`, `${memoryOf(supervisor.pid).toFixed(0)} MB`);
    readings.push(overhead());
  }
  figure('memory for each further session', `${((readings[1] - readings[0]) / 180).toFixed(2)} MB`);
  figure(
    'memory of an MCP server, for an agent that has one',
    `${memoryOf((await clawd.mcp()).pid, 'Pss').toFixed(0)} MB`,
  );
};
