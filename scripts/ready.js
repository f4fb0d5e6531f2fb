// Makes a fresh clone ready to run: installs the packages, builds, and sees to tmux.
import {spawnSync} from 'node:child_process';
import {statSync} from 'node:fs';
import {createInterface} from 'node:readline/promises';
import {fileURLToPath} from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const fail = (message) => {
  console.error(message);
  process.exit(1);
};

const run = (program, ...args) => {
  if (spawnSync(program, args, {stdio: ['inherit', 2, 2]}).status !== 0) fail(`Failed: ${program} ${args.join(' ')}`);
};

const [major, minor] = process.versions.node.split('.').map(Number);
if (major * 100 + minor < 2019) fail(`clawd needs Node 20.19 or later, and this is ${process.versions.node}.`);

const changedAt = (file) => statSync(file, {throwIfNoEntry: false})?.mtimeMs ?? 0;
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
run(process.execPath, 'scripts/build.js');

const {findTmux, installCommands} = await import('#src/tmux/program');
const tmuxProblem = () =>
  findTmux(process.env.PATH).then(
    () => null,
    (error) => error.message,
  );

const mayInstall = async () => {
  if (!process.stdin.isTTY) return process.getuid() === 0;
  const reader = createInterface({input: process.stdin, output: process.stderr});
  const answer = await reader.question('Run that now? [Y/n] ');
  reader.close();
  return !/^n/i.test(answer.trim());
};

const problem = await tmuxProblem();
if (problem) {
  console.error(problem);
  const commands = installCommands(process.env.PATH);
  if (commands.length === 0 || !(await mayInstall())) process.exit(1);
  for (const command of commands) run(...command);
  const remaining = await tmuxProblem();
  if (remaining) fail(remaining);
}
