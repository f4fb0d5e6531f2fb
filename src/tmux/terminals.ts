import type {Paths} from '../config/paths.js';
import type {Control} from './control.js';
import {clientFlags, mainSession} from './names.js';
import {asArgument} from './quote.js';

/** A person's terminal that is attached to the server. */
export type Terminal = {
  pid: number;
  name: string;
  session: string;
  onDashboard: boolean;
  hasStatus: boolean;
  activeAt: number;
  columns: number;
  rows: number;
};

/** The one used last comes first. */
export const listTerminals = async (tmux: Control): Promise<Terminal[]> => {
  const format =
    '#{client_control_mode} #{client_pid} #{client_name} #{session_id} #{window_index} #{client_activity} #{status} #{client_width} #{client_height}';
  return (await tmux.run(['list-clients', '-F', format]))
    .map((line) => line.split(' '))
    .filter(([control]) => control === '0')
    .map(([, pid, name = '', session = '', window, activeAt, status, columns, rows]) => ({
      pid: Number(pid),
      name,
      session,
      onDashboard: window === '0',
      hasStatus: status === 'on',
      activeAt: Number(activeAt),
      columns: Number(columns),
      rows: Number(rows),
    }))
    .sort((left, right) => right.activeAt - left.activeAt);
};

/** The command that shows a window in a terminal, through a session that ends when the terminal leaves. */
export const attachCommand = (tmux: Control, paths: Paths, window: string): string[] => {
  const status = `set-option status ${window === '0' ? 'off' : 'on'}`;
  const commands = `new-session -t =${mainSession} ; set-option destroy-unattached on ; ${status} ; select-window -t :${window}`;
  return [tmux.program, ...clientFlags(paths).map(asArgument), ...commands.split(' ')];
};

/** The status line comes first, so that the agent is not resized twice. */
export const showWindow = async (tmux: Control, {session}: Terminal, window: string): Promise<void> => {
  await tmux.run(['set-option', '-t', session, 'status', 'on'], ['select-window', '-t', `${session}:${window}`]);
};

/** Fits the status line to what a terminal shows, and the windows that open from now on to its size. */
export const suit = (tmux: Control, terminal: Terminal, colour: boolean): void => {
  const {session, onDashboard, hasStatus, columns, rows} = terminal;
  const commands = [
    ['set-option', '-g', 'default-size', `${Math.max(80, columns)}x${Math.max(23, rows - 1)}`],
    ...(colour ? [] : [['set-option', '-t', session, '@mono', '1']]),
    // tmux decides, since the terminal may have moved on by now.
    ...(hasStatus === onDashboard
      ? [['set-option', '-F', '-t', `${session}:`, 'status', '#{?window_index,on,off}']]
      : []),
  ];
  void Promise.allSettled(tmux.send(...commands));
};

/** With a status, the terminal's tmux client exits with it, which is how its `clawd` learns what to do next. */
export const detach = async (tmux: Control, {name}: Terminal, status?: number): Promise<void> => {
  await tmux.run(['detach-client', '-t', name, ...(status ? ['-E', `exit ${status}`] : [])]);
};
