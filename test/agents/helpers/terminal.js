import {existsSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {execa} from 'execa';
import {until as eventually} from '../../helpers/until.js';

/** Gives the first truthy value of `check`. `describe` says what was there instead, if time runs out. */
export const until = (check, describe = async () => '', timeout = 60_000) =>
  eventually(check, timeout).catch(async (error) => {
    throw new Error(`${error.message}\n${await describe()}`, {cause: error.cause});
  });

const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

/** A person's view of one tmux pane. `tmux` runs a command on its server. */
export const paneDriver = (tmux, pane) => {
  const screen = () => tmux('capture-pane', '-p', '-J', '-t', pane);
  const press = (...keys) => tmux('send-keys', '-t', pane, ...keys);
  const sees = (pattern) => until(async () => (await screen()).match(pattern), screen);
  const paste = async (text) => {
    await tmux('set-buffer', '-b', 'test', '--', text, ';', 'paste-buffer', '-p', '-d', '-b', 'test', '-t', pane);
    await until(async () => (await screen()).includes(text), screen);
  };
  return {
    screen,
    press,
    sees,
    paste,
    /** Types one short line and submits it. */
    async say(text) {
      await paste(text);
      // Gemini CLI takes an Enter that follows a paste at once for part of it.
      await delay(150);
      await press('Enter');
    },
    format: (format) => tmux('display-message', '-p', '-t', pane, format),
  };
};

/** Runs a command, with no clawd around it, in a tmux server of its own. */
export const openTerminal = async (t, {root, repo, env}, command, cwd = repo) => {
  let socket = path.join(root, 'terminal');
  while (existsSync(socket)) socket += '+';
  const tmux = async (...args) =>
    (await execa('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], {cwd, env, extendEnv: false})).stdout;
  const open = ['new-session', '-d', '-x', '160', '-y', '50', '-P', '-F', '#{pane_id} #{pane_pid}'];
  const keep = ['start-server', ';', 'set-option', '-g', 'remain-on-exit', 'on', ';'];
  const [pane, pid] = (await tmux(...keep, ...open, 'env', '-u', 'TMUX', '-u', 'TMUX_PANE', ...command)).split(' ');
  const driver = paneDriver(tmux, pane);
  t.teardown(async () => {
    if (isAlive(Number(pid))) process.kill(Number(pid), 'SIGHUP');
    await until(async () => (await driver.format('#{pane_dead}')) === '1').finally(() => tmux('kill-server'));
  });
  return {...driver, pid: Number(pid)};
};
