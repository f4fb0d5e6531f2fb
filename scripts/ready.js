// Makes a fresh clone ready to run: installs the packages, builds, and sees to tmux.
import {statSync} from 'node:fs';
import {createInterface} from 'node:readline/promises';
import {fail, installPackages, run} from './steps.js';

const changedAt = (file) => statSync(file, {throwIfNoEntry: false})?.mtimeMs ?? 0;
// npm writes the two within a moment of each other, in either order.
const isOlder = (file, than) => changedAt(file) < changedAt(than) - 2000;

if (isOlder('node_modules/.package-lock.json', 'package-lock.json')) installPackages();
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
