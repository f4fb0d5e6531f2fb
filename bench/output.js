import {spawn} from 'node:child_process';
import {figure} from './measure.js';
import {rig} from './rig.js';

const runs = 300;

/** How often tmux drops the last line of a command that exits at once, with the processor overloaded. */
export const output = async (t) => {
  console.log('\nOutput at exit');
  const clawd = await rig(t);
  const busy = [1, 2, 3].map(() => spawn('sh', ['-c', 'while :; do :; done']));
  t.teardown(() => busy.forEach((child) => child.kill()));
  for (const lines of [1, 5000]) {
    let lost = 0;
    for (let run = 0; run < runs; run++) {
      await clawd.direct('dispatch', {exec: ['seq', `${lines}`]});
      const {sessions} = await clawd.direct('wait', {});
      if (!sessions[0].result?.summary.endsWith(`${lines}`)) lost++;
    }
    figure(`last line lost, of seq ${lines}`, `${lost} of ${runs}`);
  }
};
