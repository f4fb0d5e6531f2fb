import type {Settings} from '../config/schema.js';
import type {Control, TmuxCommand} from './control.js';
import {announce, announceFromHook} from './names.js';
import {quote} from './quote.js';
import {statusFormat} from './status-line.js';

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
  // It is turned on for each terminal while that shows a session; the dashboard has the whole screen.
  status: 'off',
  'status-interval': '0',
  'status-style': 'default',
  'message-style': 'reverse',
  'mode-style': 'reverse',
  'bell-action': 'any',
  'focus-events': 'on',
  'extended-keys': 'on',
  // tmux asks a terminal to tell Shift-Enter from Enter only if it believes that it can. The others ignore that.
  'terminal-features[90]': '*:extkeys',
};

const printableKeys = Array.from({length: 94}, (_, index) => String.fromCodePoint(33 + index));

/** Each tells the owner that a person typed, and then goes to the pane as usual. */
const typingKeys = [...printableKeys, 'Space', 'Enter', 'BSpace', 'Tab', 'Escape', 'Up', 'Down'];

// tmux 3.2a cannot send "the key that was pressed", so each binding names its own. Hex needs no quoting.
const passOn = (key: string): string => `send-keys ${key.length > 1 ? key : `-H ${key.charCodeAt(0).toString(16)}`}`;

const bind = (key: string, command: string): TmuxCommand => ['bind-key', '-n', '--', key, command];

const toDashboard = 'select-window -t :0 ; set-option status off';

// By way of the dashboard, as that is where tmux goes when the window closes. Keys must not land in another agent.
const toNext = `if-shell -F '#{@next}' {
  run-shell -C 'set-option status on ; select-window -t :0 ; select-window -t :#{@next}'
} { display-message 'Nobody else needs you.' }`;

/** A program that reads the mouse gets it. Otherwise it scrolls and copies. */
const mouse = (key: string, command: string): TmuxCommand =>
  bind(key, `if-shell -F '#{||:#{pane_in_mode},#{mouse_any_flag}}' { send-keys -M } { ${command} }`);

// Before 3.4, tmux crashes when it sets the clipboard through a recent ncurses, and every session dies with it. So
// there it must not, and a selection is sent to the terminal by this constant line.
const clipboardIfSafe: TmuxCommand = ['set-option', '-gF', 'set-clipboard', '#{?#{m:3.[23]*,#{version}},off,on}'];
const toClipboard = String.raw`printf '\033]52;c;%s\007' "$(base64 | tr -d '\n')" >#{q:client_tty}`;
const copySelection = `send-keys -X copy-pipe-and-cancel ${quote(toClipboard)}`;

const copy = (what: string): string => `send-keys -X select-${what} ; run-shell -d 0.3 ; ${copySelection}`;

const inCopyMode = (key: string, command: string): TmuxCommand => ['bind-key', '-T', 'copy-mode', '--', key, command];

/** Sets the server up, or brings it up to date. It reads no tmux.conf, and no key makes a pane. */
export const configure = async (tmux: Control, keys: Settings['keys']): Promise<void> => {
  await Promise.allSettled(tmux.send(['unbind-key', '-a', '-T', 'root'], ['unbind-key', '-a', '-T', 'prefix']));
  await tmux.run(
    ...Object.entries(options).map(([name, value]) => ['set-option', '-g', name, value]),
    ['set-option', '-g', 'status-format[0]', statusFormat(keys)],
    ['set-hook', '-g', 'pane-died', announceFromHook('dead')],
    ...typingKeys.map((key) => bind(key, `${announce('typed')} ; ${passOn(key)}`)),
    // One spelling for every version of tmux, whether or not the agent has asked for extended keys.
    bind('S-Enter', `${announce('typed')} ; send-keys -H 1b 5b 31 33 3b 32 75`),
    mouse('WheelUpPane', 'copy-mode -e ; send-keys -X -N 3 scroll-up'),
    mouse('MouseDrag1Pane', 'copy-mode -M'),
    mouse('DoubleClick1Pane', `copy-mode -H ; ${copy('word')}`),
    mouse('TripleClick1Pane', `copy-mode -H ; ${copy('line')}`),
    inCopyMode('DoubleClick1Pane', copy('word')),
    inCopyMode('TripleClick1Pane', copy('line')),
    ...['MouseDragEnd1Pane', 'C-w', 'M-w'].map((key) => inCopyMode(key, copySelection)),
    clipboardIfSafe,
    ...[keys.next, 'MouseDown1StatusRight'].map((key) => bind(key, toNext)),
    ...[keys.back, 'MouseDown1StatusLeft'].map((key) => bind(key, toDashboard)),
    // Copy mode has uses of its own for many keys.
    inCopyMode(keys.back, `send-keys -X cancel ; ${toDashboard}`),
  );
};
