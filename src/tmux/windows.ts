import type {Environment} from '../model/session.js';
import {type Control, Dropped, type TmuxCommand} from './control.js';
import {announceFromHook, mainSession, readWindowName} from './names.js';

export type Pane = {
  id: string;
  window: string;
  pid: number;
  tty: string;
  /** The session that its window is named for. */
  session: string;
  dead: boolean;
  /** As a shell gives it: 128 and the signal's number for a process that was killed. Null where tmux cannot tell. */
  exitCode: number | null;
};

export type WindowSpec = {session: string; cwd: string; env: Environment; command: string[]; usesTitle: boolean};

const paneFormat =
  '#{pane_id} #{window_id} #{pane_pid} #{pane_tty} #{pane_dead} #{pane_dead_status} #{pane_dead_signal} #{window_name}';

const readPane = (line: string = ''): Pane => {
  const [id = '', window = '', pid, tty = '', dead, status, signal, name = ''] = line.split(' ');
  const exitCode = status ? Number(status) : Number(signal) ? 128 + Number(signal) : null;
  return {id, window, pid: Number(pid), tty, session: readWindowName(name).id, dead: dead === '1', exitCode};
};

export const listPanes = async (tmux: Control): Promise<Pane[]> => {
  const panes = (await tmux.run(['list-panes', '-a', '-F', paneFormat])).map(readPane);
  // Each grouped session lists every pane again.
  return [...new Map(panes.map((pane) => [pane.id, pane])).values()];
};

const expand = async (tmux: Control, pane: string, format: string): Promise<string> => {
  // display-message would fall back on another pane if this one had gone.
  const [line = ''] = await tmux.run(['list-panes', '-t', pane, '-f', `#{==:#{pane_id},${pane}}`, '-F', format]);
  return line;
};

export const describePane = async (tmux: Control, pane: string): Promise<Pane> =>
  readPane(await expand(tmux, pane, paneFormat));

export const paneTitle = (tmux: Control, pane: string): Promise<string> => expand(tmux, pane, '#{pane_title}');

/** Whether a person is looking at the pane, or has left it in copy mode. */
export const isInUse = async (tmux: Control, pane: string): Promise<boolean> =>
  (await expand(tmux, pane, '#{pane_in_mode} #{window_active_clients}')) !== '0 0';

// tmux expands formats in -c and ignores a missing folder there, and it overwrites SHELL. This line is constant:
// the folder and the command are its arguments.
const launcher =
  'cd -- "$1" || exit 126; SHELL=$2; [ -n "$2" ] || unset SHELL; shift 2; unset TMUX TMUX_PANE OLDPWD; exec "$@"';

export const openWindow = async (tmux: Control, spec: WindowSpec): Promise<Pane> => {
  const {session, cwd, env, command} = spec;
  const target = `=${mainSession}:=${session}`;
  const variables = Object.entries(env).flatMap(([name, value]) => ['-e', `${name}=${value}`]);
  const place = ['-d', '-t', `=${mainSession}:`, '-n', session, '-P', '-F', paneFormat];
  const start = ['/bin/sh', '-c', launcher, 'clawd', cwd, env.SHELL ?? '', ...command];
  const extras: TmuxCommand[] = [
    // tmux throws away what a process printed just before its exit, unless the pane is piped somewhere.
    ['pipe-pane', '-t', target, 'exec cat >/dev/null'],
    ...(spec.usesTitle ? [['set-hook', '-w', '-t', target, 'pane-title-changed', announceFromHook('title')]] : []),
  ];
  const [opened, ...rest] = tmux.send(['new-window', ...place, ...variables, '--', ...start], ...extras);
  void Promise.allSettled(rest);
  try {
    return readPane((await opened)?.[0]);
  } catch (error) {
    if (!(error instanceof Dropped)) throw error;
    return (await listPanes(tmux)).find((pane) => pane.session === session) ?? openWindow(tmux, spec);
  }
};

/** Resolves also if the pane has gone already. */
export const closePane = async (tmux: Control, pane: string): Promise<void> => {
  await tmux.run(['kill-pane', '-t', pane]).catch(() => {});
};

/** The screen and all of the scrollback as plain text, less tmux's own remark on a dead pane. */
export const captureText = async (tmux: Control, pane: string): Promise<string> => {
  const lines = (await tmux.run(['capture-pane', '-p', '-J', '-S', '-', '-t', pane])).map((line) => line.trimEnd());
  while (lines.at(-1) === '' || lines.at(-1)?.startsWith('Pane is dead (')) lines.pop();
  return lines.join('\n');
};

/** The visible screen, with its colours. */
export const captureScreen = async (tmux: Control, pane: string): Promise<string> =>
  (await tmux.run(['capture-pane', '-p', '-e', '-J', '-t', pane])).join('\n');

export const sendKeys = async (tmux: Control, pane: string, keys: readonly string[]): Promise<void> => {
  await Promise.all(tmux.send(['send-keys', '-t', pane, ...keys]));
};

/** Pastes as a terminal does, so that the program takes the text as text and not as keys. */
export const paste = async (tmux: Control, pane: string, text: string): Promise<void> => {
  const buffer = ['-b', `clawd${pane}`];
  await Promise.all(
    tmux.send(['set-buffer', ...buffer, '--', text], ['paste-buffer', '-p', '-d', ...buffer, '-t', pane]),
  );
};
