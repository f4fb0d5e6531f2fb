import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {ownerScript, type Paths} from '../config/paths.js';
import {clientFlags, dashboardWindow, mainSession} from './names.js';
import {asArgument} from './quote.js';

/** The owner's exit status when it wants to be started again at once. After 0 it is not started again. */
export const restartStatus = 75;

// tmux 3.3a can miss a pane's exit, so a shell brings the owner back: at once if it was killed, and ever more
// slowly if it keeps failing.
const keepAlive = `trap : INT QUIT; pause=0
while :; do
  began=$(date +%s); /bin/sh "$1"
  case $? in 0) exit ;; ${restartStatus} | 137 | 143) continue ;; esac
  [ $(($(date +%s) - began)) -lt 60 ] || pause=0
  sleep $pause; pause=$((pause < 15 ? pause * 2 + 1 : 30))
done`;

// What git and desktop notifications need. None is a secret, as they show in the process list.
const forOwner =
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|TMPDIR|DISPLAY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS|XDG_(STATE_HOME|CONFIG_HOME|RUNTIME_DIR)|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;

/** Makes sure that window 0 runs the owner. tmux refuses each way where it would make a second one. */
export const openOwnerWindow = async (program: string, paths: Paths): Promise<void> => {
  const variables = Object.entries(process.env).filter(([name]) => forOwner.test(name));
  const settings = [...variables, ...(paths.home ? [['CLAWD_HOME', paths.home]] : [])].map((pair) => pair.join('='));
  const command = ['/usr/bin/env', ...settings, '/bin/sh', '-c', keepAlive, 'clawd', ownerScript(paths)];
  for (const way of [
    ['new-session', '-d', '-s', mainSession, '-n', 'dashboard', '-x', '120', '-y', '36'],
    ['respawn-pane', '-t', dashboardWindow],
    ['new-window', '-d', '-t', dashboardWindow, '-n', 'dashboard'],
  ]) {
    try {
      const args = [...clientFlags(paths), ...way, '--', ...command].map(asArgument);
      await promisify(execFile)(program, args, {env: {}, cwd: '/', timeout: 5000});
      return;
    } catch {
      // The next way may apply. If none does, the owner is there already or the server is not there yet.
    }
  }
};
