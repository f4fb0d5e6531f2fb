import {spawnSync} from 'node:child_process';
import {ask} from '../client/ask.js';
import {installedBinary} from '../config/paths.js';
import {ClawdError} from '../model/errors.js';
import {wantsDemo} from '../protocol/desk.js';

export const hasTerminal = (): boolean => process.stdin.isTTY && process.stdout.isTTY;

/** Shows a session, or with no id the dashboard, until the person leaves. Gives the exit status. */
export const attach = async (id: string | undefined, patience?: number): Promise<number> => {
  const {
    command: [program = '', ...args],
  } = await ask('attach', {id}, {patience});
  if (!hasTerminal())
    throw new ClawdError('bad_request', 'attach needs a terminal. "clawd logs ID" prints a screen without one.');
  const features = /^(truecolor|24bit)$/.test(process.env.COLORTERM ?? '') ? ['-T', 'RGB'] : [];
  // With TMUX set, tmux would refuse to run inside the person's own tmux. It says "[detached]" on its standard output.
  const {status, stdout, stderr} = spawnSync(program, [...features, ...args], {
    stdio: ['inherit', 'pipe', 'pipe'],
    env: {...process.env, TMUX: undefined},
    encoding: 'utf8',
  });
  if (status === wantsDemo) {
    spawnSync(process.execPath, [installedBinary(), 'demo'], {stdio: 'inherit'});
    return attach(undefined);
  }
  if (status === 0 || /^\[(server )?exited\]/.test(stdout)) return 0;
  const said = (stderr || stdout || 'it ended').trim();
  const hint = /termin(al|fo)/.test(said)
    ? ` TERM is "${process.env.TERM ?? ''}". Set TERM to one that this machine knows, such as xterm-256color.`
    : '';
  throw new ClawdError('launch_failed', `tmux cannot show clawd here: ${said}.${hint}`);
};
