// Offers to install tmux if there is none that is new enough. Root with no terminal is not asked.
import {createInterface} from 'node:readline/promises';
import {findTmux, installCommands} from '#src/tmux/program';
import {fail, run} from './steps.js';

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
