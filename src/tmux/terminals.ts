import type {Paths} from '../config/paths.js';
import type {Control} from './control.js';
import {clientFlags, mainSession} from './names.js';
import {asArgument} from './quote.js';

/** A person's terminal that is attached to the server. */
export type Terminal = {pid: number; name: string; session: string; onDashboard: boolean; activeAt: number};

/** The one used last comes first. */
export const listTerminals = async (tmux: Control): Promise<Terminal[]> => {
  const format = '#{client_control_mode} #{client_pid} #{client_name} #{session_id} #{window_index} #{client_activity}';
  return (await tmux.run(['list-clients', '-F', format]))
    .map((line) => line.split(' '))
    .filter(([control]) => control === '0')
    .map(([, pid, name = '', session = '', window, activeAt]) => ({
      pid: Number(pid),
      name,
      session,
      onDashboard: window === '0',
      activeAt: Number(activeAt),
    }))
    .sort((left, right) => right.activeAt - left.activeAt);
};

/** The command that shows a window in a terminal, through a session that ends when the terminal leaves. */
export const attachCommand = (tmux: Control, paths: Paths, window: string): string[] => {
  const commands = `new-session -t =${mainSession} ; set-option destroy-unattached on ; select-window -t :${window}`;
  return [tmux.program, ...clientFlags(paths).map(asArgument), ...commands.split(' ')];
};

export const showWindow = async (tmux: Control, {session}: Terminal, window: string): Promise<void> => {
  await tmux.run(['select-window', '-t', `${session}:${window}`]);
};

export const detach = async (tmux: Control, {name}: Terminal): Promise<void> => {
  await tmux.run(['detach-client', '-t', name]);
};
