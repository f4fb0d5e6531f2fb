import {existsSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import test from 'ava';
import {execa} from 'execa';
import {instance} from '../helpers/instance.js';
import {openTerminal} from '../tui/terminal.js';

const script = fileURLToPath(new URL('../../scripts/tmux.js', import.meta.url));

/** A system with no tmux, whose package manager is a stand-in that installs one. */
const bareSystem = async (t) => {
  const clawd = await instance(t, {}, {start: false});
  const program = (name, text) => writeFileSync(path.join(clawd.work, name), `#!/bin/sh\n${text}\n`, {mode: 0o755});
  program('packaged', 'echo tmux 3.4');
  program('sudo', 'exec "$@"');
  program('dnf', `[ "$*" = 'install -y tmux' ] && /bin/cp '${clawd.work}/packaged' '${clawd.work}/tmux'`);
  return {clawd, env: {PATH: clawd.work}, installed: () => existsSync(path.join(clawd.work, 'tmux'))};
};

test('with no terminal, root gets tmux installed and anyone else gets the command', async (t) => {
  const {env, installed} = await bareSystem(t);
  const {exitCode, stderr} = await execa(process.execPath, [script], {env, extendEnv: false, reject: false});
  t.regex(stderr, /Install it with: (sudo )?dnf install -y tmux/);
  t.deepEqual([exitCode, installed()], process.getuid() === 0 ? [0, true] : [1, false]);
});

test('at a terminal it asks first', async (t) => {
  const {clawd, env, installed} = await bareSystem(t);
  for (const [answer, status] of [
    ['n', 1],
    ['y', 0],
  ]) {
    const terminal = await openTerminal(t, clawd, {program: [script], env});
    await terminal.sees('Run that now?');
    await terminal.press(answer, 'Enter');
    await terminal.sees(`exit ${status}`);
    t.is(installed(), answer === 'y');
  }
});
