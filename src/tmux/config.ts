import type {Settings} from '../config/schema.js';
import type {Control, TmuxCommand} from './control.js';
import {announce, announceFromHook} from './names.js';

const options: Record<string, string> = {
  'default-terminal': process.platform === 'darwin' ? 'screen-256color' : 'tmux-256color',
  'default-shell': '/bin/sh',
  'default-size': '120x36',
  'history-limit': '10000',
  'exit-empty': 'on',
  'escape-time': '10',
  // A dead pane stays until the owner has read its exit status and its screen.
  'remain-on-exit': 'on',
  'automatic-rename': 'off',
  'allow-rename': 'off',
  // Only the window that a terminal shows takes its size.
  'aggressive-resize': 'on',
  // Nothing of a terminal's environment may reach a session.
  'update-environment': '',
  prefix: 'None',
  mouse: 'on',
  'status-interval': '0',
};

const printableKeys = Array.from({length: 94}, (_, index) => String.fromCodePoint(33 + index));

/** Each tells the owner that a person typed, and then goes to the pane as usual. */
const typingKeys = [...printableKeys, 'Space', 'Enter', 'BSpace', 'Tab', 'Escape', 'Up', 'Down'];

const bind = (key: string, command: string): TmuxCommand => ['bind-key', '-n', '--', key, command];

/** Sets the server up, or brings it up to date. It reads no tmux.conf, and no key makes a pane. */
export const configure = async (tmux: Control, {back}: Settings['keys']): Promise<void> => {
  await Promise.allSettled(tmux.send(['unbind-key', '-a', '-T', 'root'], ['unbind-key', '-a', '-T', 'prefix']));
  await tmux.run(
    ...Object.entries(options).map(([name, value]) => ['set-option', '-g', name, value]),
    ['set-option', '-g', 'status-format[0]', ` ${back} back to the dashboard`],
    ['set-hook', '-g', 'pane-died', announceFromHook('dead')],
    ...typingKeys.map((key) => bind(key, `${announce('typed')} ; send-keys`)),
    bind(back, 'select-window -t :0'),
  );
};
