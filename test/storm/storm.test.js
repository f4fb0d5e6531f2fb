import test from 'ava';
import {onLinux} from '../helpers/processes.js';
import {storm} from './storm.js';

const linuxTest = onLinux ? test.serial : test.serial.skip;

linuxTest('a short storm passes no limit, loses nothing and leaves nothing', async (t) => {
  const {violations, admitted} = await storm(t, {seed: 'short', requests: 1000, kills: 15});
  t.deepEqual(violations, []);
  t.true(admitted > 0);
});

linuxTest('the observer notices limits that are broken on purpose', async (t) => {
  const loosened = {children: 9, total: 12, rate: 1000, dispatches: 1000};
  const {violations} = await storm(t, {seed: 'broken', requests: 400, kills: 1, loosened});
  for (const name of ['children', 'total']) t.regex(violations.join('\n'), new RegExp(`limits.${name} is`));
});
