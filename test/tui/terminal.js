import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {execa} from 'execa';
import {asArgument} from '#src/tmux/quote';
import {binary} from '../helpers/instance.js';
import {until} from '../helpers/until.js';

/** A real terminal: a tmux server of its own, whose one pane runs `clawd` and then says how that ended. */
export const openTerminal = async (t, {env, work}, {columns = 120, rows = 40, args = [], ...more} = {}) => {
  const folder = mkdtempSync(path.join(tmpdir(), 'term-'));
  const socket = path.join(folder, 'socket');
  const tmux = async (...words) =>
    (await execa('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...words], {env, extendEnv: false, cwd: work})).stdout;
  const variables = Object.entries({TERM: 'xterm-256color', SHELL: '/bin/sh', ...more.env}).map((pair) =>
    pair.join('='),
  );
  const command = [
    '/bin/sh',
    '-c',
    '"$@"; echo "exit $?"; exec cat',
    'sh',
    'env',
    ...variables,
    process.execPath,
    ...(more.program ?? [binary, ...args]),
  ];
  // tmux 3.2a ignores the size of a new detached session.
  const size = ['-x', String(columns), '-y', String(rows)];
  const setUp = 'start-server ; set -g status off ; set -g set-clipboard on ; new-session -d'.split(' ');
  await tmux(...setUp, ...size, ...command, ';', 'resize-window', ...size);
  t.teardown(async () => {
    await tmux('kill-server').catch(() => {});
    rmSync(folder, {recursive: true, force: true});
  });

  const screen = (...flags) => tmux('capture-pane', '-p', ...flags);
  const waitFor = async (check, what, timeout) => {
    let last;
    await until(async () => check((last = await screen())), timeout).catch(() => {
      throw new Error(`The screen never ${what}:\n${last}`);
    });
    return last;
  };
  const has = (text, wanted) =>
    [wanted].flat().every((each) => (typeof each === 'string' ? text.includes(each) : each.test(text)));
  const type = (text) => tmux('send-keys', '-l', '--', asArgument(text));
  return {
    socket,
    tmux,
    screen,
    type,
    press: (...keys) => tmux('send-keys', ...keys),
    /** Waits for text, a pattern or a list of them, and gives the screen. A frame can be caught half drawn. */
    sees: (wanted, timeout) => waitFor((text) => has(text, wanted), `showed ${wanted}`, timeout),
    loses: (wanted) => waitFor((text) => !has(text, wanted), `lost ${wanted}`),
    paste: async (text) => {
      writeFileSync(path.join(folder, 'paste'), text);
      await tmux('load-buffer', path.join(folder, 'paste'), ';', 'paste-buffer', '-p', '-d');
    },
    /** A mouse report as a terminal sends it: button 0 is the left one, 32 drags it, and 64 is the wheel going up. */
    mouse: (button, x, y, end = 'M') => type(`\u001B[<${button};${x + 1};${y + 1}${end}`),
    resize: (x, y) => tmux('resize-window', '-x', String(x), '-y', String(y)),
  };
};
