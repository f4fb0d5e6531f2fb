// npm run storm -- [--seed N] [--requests N] [--kills N] [--loosen LIMIT]
import {spawnSync} from 'node:child_process';
import {parseArgs} from 'node:util';
import {withTeardown} from '../helpers/teardown.js';
import {limits, storm} from './storm.js';

const text = (fallback) => ({type: 'string', default: fallback});
const options = {
  seed: text('1'),
  requests: text('10000'),
  kills: text('200'),
  loosen: {type: 'string'},
  isolated: {type: 'boolean'},
};
const {seed, requests, kills, loosen, isolated} = parseArgs({options}).values;
if (process.platform !== 'linux') throw new Error("The storm's observer reads /proc, so it needs Linux.");
if (loosen && !(loosen in limits)) throw new Error(`--loosen takes one of ${Object.keys(limits).join(', ')}.`);

// In a mount namespace of its own, the storm can have a disk to fill.
const namespace = [...(process.getuid() === 0 ? [] : ['--map-root-user']), '--mount'];
if (!isolated && spawnSync('unshare', [...namespace, 'true']).status === 0) {
  process.exit(spawnSync('unshare', [...namespace, ...process.argv, '--isolated'], {stdio: 'inherit'}).status ?? 1);
}

const loosened = loosen ? {[loosen]: loosen === 'depth' ? 3 : limits[loosen] * 3} : {};
const report = await withTeardown((t) =>
  storm(t, {seed, requests: Number(requests), kills: Number(kills), loosened, mayMount: isolated}),
);
console.log(report);
if (report.fullDisks === 0)
  console.log('The disk never filled: that needs a mount namespace, and a run that is long enough.');
process.exit(report.violations.length > 0 ? 1 : 0);
