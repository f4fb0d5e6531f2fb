// What the scripts that may run before any package is installed have in common.
import {spawnSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

export const fail = (message) => {
  console.error(message);
  process.exit(1);
};

export const run = (program, ...args) => {
  if (spawnSync(program, args, {stdio: ['inherit', 2, 2]}).status !== 0) fail(`Failed: ${program} ${args.join(' ')}`);
};

export const installPackages = () =>
  run('npm', ...'ci --global=false --prefix=. --include=dev --ignore-scripts --no-audit --no-fund'.split(' '));

const [major, minor] = process.versions.node.split('.').map(Number);
if (major * 100 + minor < 2019) fail(`clawd needs Node 20.19 or later, and this is ${process.versions.node}.`);
