import {existsSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {execa} from 'execa';
import {ask} from '#src/client/ask';
import {instance} from '../helpers/instance.js';
import {isRunning} from '../helpers/processes.js';
import {until} from '../helpers/until.js';
import {audit} from './audit.js';
import {faultsOf, mountSmallDisk} from './faults.js';
import {read, taskFor, write} from './journal.js';
import {observe, processesIn} from './observer.js';
import {randomFrom} from './random.js';

export const limits = {children: 3, total: 6, roots: 4, depth: 2, rate: 10, rateWindow: 3000, dispatches: 25};

const settingsWith = (loosened) => ({
  agent: 'rogue',
  agents: {rogue: {command: [process.execPath, fileURLToPath(new URL('agent.js', import.meta.url)), '{brief}']}},
  limits: {...limits, rateWindow: `${limits.rateWindow}ms`, ...loosened},
  history: {keep: 1_000_000},
});

/**
 * Runs the crowd until it has made `requests` and the owner has died `kills` times, and gives what the observer found.
 * `loosened` sets limits wider than the observer believes them to be.
 */
export const storm = async (t, {seed, requests, kills, loosened = {}, mayMount = false}) => {
  const random = randomFrom(seed);
  const clawd = await instance(t, {}, {start: false});
  const {paths, work} = clawd;
  const journal = path.join(clawd.folder, 'journal');
  const smallDisk = mayMount && (await mountSmallDisk(clawd.home));
  if (smallDisk) t.teardown(() => execa('umount', ['--lazy', clawd.home]));
  writeFileSync(journal, '');
  clawd.configure(settingsWith(loosened));
  const {tmux} = await clawd.ok('start');

  const violations = [];
  const violate = (text) => violations.push(text);
  const {look, peaks} = observe(work, limits, violate);
  const watching = setInterval(look, 20);
  const counts = {kills: 0, drops: 0, fullDisks: 0};
  const answered = () => read(journal).filter(({type}) => type === 'answered');
  let over = false;

  const person = async () => {
    const env = {STORM_JOURNAL: journal, STORM_SOCKET: paths.tmuxSocket};
    for (let round = 0; !over; round++) {
      const roots = (await ask('ls', {}, {paths})).sessions.filter(({depth}) => depth === 0);
      for (const {id, state, account} of roots) {
        // A spent tree is left to beat against its allowance for a while.
        if (state !== 'running' || account.dispatches < limits.dispatches || random.below(3) > 0) continue;
        void clawd.run('close', id, random.pick(['--yes', '--keep-children']));
      }
      const task = {token: `${seed}-${round}`, tree: `tree${round}`, parent: 'none', depth: 0};
      if (roots.length < limits.roots - 1 || random.below(8) === 0) {
        write(journal, {type: 'asked', verb: 'new', ...task});
        await clawd.run('new', taskFor(task), {env});
      }
      await sleep(300);
    }
  };
  const weather = async () => {
    const faults = faultsOf(clawd, random);
    try {
      while (counts.kills < kills || answered().length < requests) {
        const name = random.weighted([
          [12, 'kills'],
          [3, 'drops'],
          [smallDisk ? 1 : 0, 'fullDisks'],
        ]);
        await faults[name]();
        counts[name]++;
      }
    } finally {
      over = true;
    }
  };

  try {
    await Promise.all([person(), weather()]);
    await until(() => !existsSync(path.join(clawd.home, 'filler')));
    await clawd.ok('status');
    await clawd.ok('stop', '--yes');
  } finally {
    over = true;
    clearInterval(watching);
  }
  for (const {pid} of processesIn(work)) {
    violate(`process ${pid} is left after stop`);
    process.kill(Number(pid), 'SIGKILL');
  }
  if (isRunning(tmux.pid)) violate('the tmux server is left after stop');

  await clawd.ok('start');
  const show = (id) => ask('show', {id}, {paths}).catch(() => null);
  const audited = await audit(read(journal), limits, show, violate);
  if (existsSync(path.join(clawd.home, 'owner.log')))
    violate(`the owner crashed: ${clawd.read(path.join(clawd.home, 'owner.log'))}`);
  const answers = {};
  for (const {code = 'ok'} of answered()) answers[code] = (answers[code] ?? 0) + 1;
  return {requests: answered().length, ...counts, ...audited, peaks, answers, violations};
};
