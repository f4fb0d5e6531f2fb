import {existsSync, mkdirSync, readdirSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {runningServer} from '#src/tmux/server-record';
import {resolvePaths} from '#src/config/paths';
import {isAlive} from '#src/os/processes';
import {instance} from '../helpers/instance.js';
import {until} from '../helpers/until.js';
import {openTerminal} from '../tui/terminal.js';

const newcomer = async (t, env) => {
  const clawd = await instance(t, {}, {start: false, env});
  const scratch = path.join(clawd.folder, 'tmp');
  mkdirSync(scratch);
  clawd.env.TMPDIR = scratch;
  const server = () =>
    until(() => runningServer(resolvePaths({CLAWD_HOME: path.join(scratch, readdirSync(scratch)[0], 'state')})));
  return {clawd, scratch, server};
};

test.serial('with no terminal, even for an agent, it prints the story and leaves nothing', async (t) => {
  const {clawd, scratch} = await newcomer(t, {CLAUDECODE: '1'});
  const {stdout, exitCode} = await clawd.run('demo');
  t.is(exitCode, 0);
  t.regex(stdout, /scripted[^]*\[parent_full\][^]*\[depth_exceeded\][^]*needs you: approve[^]*Published 2\.0\.0/);
  t.is(stdout.match(/ succeeded: /g).length, 5);
  t.is(stdout.match(/ plans: /g).length, 5);
  t.deepEqual([...readdirSync(scratch), ...readdirSync(clawd.env.HOME)], []);
  t.false(existsSync(path.join(clawd.home, 'state.json')));
});

test.serial('an interrupted demo leaves nothing', async (t) => {
  const {clawd, scratch, server} = await newcomer(t);
  const demo = clawd.run('demo');
  const running = await server();
  demo.kill('SIGINT');
  t.is((await demo).exitCode, 130);
  t.deepEqual(readdirSync(scratch), []);
  t.false(isAlive(running));
});

test.serial('the empty dashboard offers it; the person answers, and comes back', async (t) => {
  const {clawd, scratch, server} = await newcomer(t);
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('Watch the demo');
  await terminal.press('D');
  const running = await server();
  await terminal.sees('1 needs you', 60_000);
  await terminal.press('w', 'Enter');
  await terminal.sees(/Ctrl-Q dashboard +publish/);
  await terminal.press('n', 'Enter');
  await terminal.sees(/✓ publish .*did not publish/);
  await terminal.press('q');
  await terminal.sees('No sessions yet');
  t.deepEqual(readdirSync(scratch), []);
  t.false(isAlive(running));
});
