// npm run bench -- [PART…]. It drives the built product from outside. ROUNDS sets the number of samples.
import {spawnSync} from 'node:child_process';
import {availableParallelism} from 'node:os';
import {fileURLToPath} from 'node:url';
import {toolPath} from '../test/helpers/instance.js';
import {withTeardown} from '../test/helpers/teardown.js';
import {calls} from './calls.js';
import {dashboard} from './dashboard.js';
import {growth} from './growth.js';
import {hook} from './hook.js';
import {idle} from './idle.js';
import {output} from './output.js';
import {verbs} from './verbs.js';

const script = (name) => () => {
  if (spawnSync(process.execPath, [fileURLToPath(new URL(name, import.meta.url))], {stdio: 'inherit'}).status !== 0)
    process.exit(1);
};

const usual = {calls, hook, dashboard, idle, verbs, growth, output};
// It needs the real clients, so it runs only when it is named.
const parts = {...usual, agents: script('agents.js')};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(usual);
const unknown = chosen.find((name) => !(name in parts));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${Object.keys(parts).join(', ')}.`);
if (process.platform !== 'linux') throw new Error('The benchmark reads /proc, so it needs Linux.');

const tmux = spawnSync('tmux', ['-V'], {env: {PATH: toolPath}, encoding: 'utf8'}).stdout.trim();
console.log(`Node ${process.versions.node}, ${tmux}, ${availableParallelism()} cores`);
for (const name of chosen) await withTeardown(parts[name]);
