import {rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {execa} from 'execa';
import {ask} from '#src/client/ask';

/** Puts the state on a small disk of its own, which the storm can fill. False where that is not allowed. */
export const mountSmallDisk = async (folder) => {
  const {failed} = await execa('mount', ['-t', 'tmpfs', '-o', 'size=96m,mode=700', 'storm', folder], {reject: false});
  return !failed;
};

export const faultsOf = (clawd, {below}) => ({
  kills: async () => {
    const {supervisor} = await ask('status', {}, {paths: clawd.paths});
    // One in five comes before the new owner has settled.
    await sleep(below(5) === 0 ? 0 : below(2000));
    process.kill(supervisor.pid, 'SIGKILL');
  },
  drops: async () => {
    await ask('status', {}, {paths: clawd.paths});
    await clawd.tmux('detach-client', '-s', '=clawd').catch(() => {});
  },
  fullDisks: async () => {
    const filler = path.join(clawd.home, 'filler');
    try {
      writeFileSync(filler, Buffer.alloc(96 * 2 ** 20));
    } catch {
      // Running out of room is the point.
    }
    setTimeout(() => rmSync(filler, {force: true}), 200 + below(1000));
    await sleep(below(300));
  },
});
