import {spawnSync} from 'node:child_process';
import {ask} from '../client/ask.js';
import {ClawdError} from '../model/errors.js';

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stdout.isTTY;

/** Shows a session, or with no id the dashboard, until the person leaves. Gives the exit status. */
export const attach = async (id: string | undefined, patience?: number): Promise<number> => {
  const {
    command: [program = '', ...args],
  } = await ask('attach', {id}, {patience});
  if (!hasTerminal())
    throw new ClawdError('bad_request', 'attach needs a terminal. "clawd logs ID" prints a screen without one.');
  // With TMUX set, tmux would refuse to run inside the person's own tmux. It says "[detached]" on its standard output.
  const {status} = spawnSync(program, args, {
    stdio: ['inherit', 'pipe', 'inherit'],
    env: {...process.env, TMUX: undefined},
  });
  return status ?? 1;
};
