// Opens the dashboard without what npm adds to the environment, which every session would inherit.
import {spawnSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';

const {INIT_CWD: cwd, PATH: searchPath, ...others} = process.env;
const env = Object.fromEntries(Object.entries(others).filter(([name]) => !/^(npm_.*|NODE|COLOR)$/.test(name)));
env.PATH = searchPath.replace(/^.*\/node-gyp-bin:/, '');
const binary = fileURLToPath(new URL('../bin/clawd', import.meta.url));
process.exitCode =
  spawnSync(process.execPath, [binary, ...process.argv.slice(2)], {cwd, env, stdio: 'inherit'}).status ?? 1;
