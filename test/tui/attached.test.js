import {existsSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {instance} from '../helpers/instance.js';
import {until} from '../helpers/until.js';
import {openTerminal} from './terminal.js';

const start = async (clawd, title, script) =>
  (await clawd.ok('new', '--title', title, '--exec', '--', 'sh', '-c', script)).session;

const recorder = 'stty raw -echo; echo recording; exec cat >keys';
const sizeReporter = 'trap "stty size" WINCH; stty size; while :; do sleep 0.05; done';
const asks = (puppet, question) => puppet.self(String.raw`printf '\033]2;clawd:needs_input:${question}\007'`);

test.serial("the user's tmux.conf has no effect, and the way back works inside their own tmux", async (t) => {
  const clawd = await instance(t, {}, {start: false});
  const conf = 'set -g base-index 1\nset -g destroy-unattached on\nset -g detach-on-destroy off\n';
  writeFileSync(path.join(clawd.env.HOME, '.tmux.conf'), conf);
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('No sessions yet');
  const {id} = await start(clawd, 'api', 'echo hello; exec cat');
  await terminal.sees('hello');
  await terminal.press('Enter');
  await terminal.sees(/Ctrl-Q dashboard +api/);
  await terminal.press('C-q');
  await terminal.sees('⏎ attach');
  await terminal.loses('Ctrl-Q dashboard');
  await terminal.press('q');
  await terminal.sees('exit 0');
  t.is((await clawd.show(id)).state, 'running');
});

test.serial('clawd in one of its own windows does not attach again', async (t) => {
  const clawd = await instance(t);
  const {id} = await start(clawd, 'inner', 'clawd; echo "inner status $?"; exec cat');
  const terminal = await openTerminal(t, clawd, {args: ['attach', id]});
  await t.notThrowsAsync(terminal.sees(['inner status 77', /Only the person/]));
});

test.serial('a long home folder, the C locale and CI=true all work', async (t) => {
  const clawd = await instance(t, {}, {home: 'h'.repeat(150), env: {LC_ALL: 'C', CI: 'true'}, start: false});
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('No sessions yet');
  await start(clawd, '整理文件', 'exec cat');
  await t.notThrowsAsync(terminal.sees(['整理文件', /╭─ Sessions/]));
});

test.serial('an unknown TERM is named, with what to do', async (t) => {
  const terminal = await openTerminal(t, await instance(t), {columns: 200, env: {TERM: 'no-such-term'}});
  await t.notThrowsAsync(terminal.sees(['exit 1', /no-such-term.*Set TERM/]));
});

test.serial("a session has a sensible first size, then the viewer's", async (t) => {
  const clawd = await instance(t);
  const {id} = await start(clawd, 'size', sizeReporter);
  const size = await until(async () => /(\d+) (\d+)/.exec((await clawd.ok('logs', id)).text));
  t.true(size[1] >= 24 && size[2] >= 80);
  const terminal = await openTerminal(t, clawd, {columns: 200, rows: 50, args: ['attach', id]});
  await terminal.sees('49 200');
  await terminal.resize(100, 30);
  await terminal.sees('29 100');
  await terminal.press('C-q');
  await terminal.sees(/^╰─{98}╯$/m);
});

test.serial('the agent gets Ctrl-C, Esc and Shift-Enter, over twenty visits', async (t) => {
  const clawd = await instance(t);
  await start(clawd, 'keys', recorder);
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('recording');
  let expected = '';
  for (let visit = 0; visit < 20; visit++) {
    await terminal.press('Enter');
    await terminal.sees('Ctrl-Q dashboard');
    for (const key of [';', '\r', '\u0003', '\u001B', '\u001B[13;2u', 'é']) {
      await terminal.type(key);
      expected += key;
      await until(() => clawd.read('keys') === expected);
    }
    await terminal.press('C-q');
    await terminal.sees('⏎ attach');
  }
  await terminal.press('?');
  await t.notThrowsAsync(terminal.sees(['While attached', /Ctrl-Q +Back/]));
});

test.serial('the wheel reaches the first of 5,000 lines', async (t) => {
  const clawd = await instance(t);
  const {id} = await start(clawd, 'long', 'seq -f "line %g." 5000; exec cat');
  const terminal = await openTerminal(t, clawd, {args: ['attach', id]});
  await terminal.sees('line 5000.');
  await until(async () => {
    await terminal.type('\u001B[<64;5;5M'.repeat(200));
    return (await terminal.screen()).startsWith('line 1.');
  });
  await t.notThrowsAsync(terminal.sees(['scrolling', /Ctrl-Q dashboard/]));
});

test.serial("a drag copies to the terminal's clipboard", async (t) => {
  const clawd = await instance(t);
  const {id} = await start(clawd, 'short', 'echo; echo copy me; exec cat');
  const terminal = await openTerminal(t, clawd, {args: ['attach', id]});
  await terminal.sees('copy me');
  await terminal.mouse(0, 0, 1);
  for (const x of [3, 12]) await terminal.mouse(32, x, 1);
  await until(async () => /\[7m(.\[[34]9m|[^\u001B])*copy me/.test(await terminal.screen('-e')));
  await terminal.mouse(0, 12, 1, 'm');
  t.is((await until(() => terminal.tmux('show-buffer'))).trim(), 'copy me');
});

test.serial('a double click copies a word, and a program that sets the clipboard crashes no tmux', async (t) => {
  const clawd = await instance(t);
  const {id} = await start(
    clawd,
    'short',
    String.raw`echo one two; read _; printf '\033]52;c;eA==\007sent\n'; exec cat`,
  );
  const terminal = await openTerminal(t, clawd, {args: ['attach', id]});
  await terminal.sees('one two');
  await terminal.type('\u001B[<0;6;1M\u001B[<0;6;1m'.repeat(2));
  t.is(await until(() => terminal.tmux('show-buffer')), 'two');
  await terminal.loses('scrolling');
  await terminal.press('Enter');
  await terminal.sees('sent');
  t.is((await clawd.show(id)).state, 'running');
});

test.serial('true colour reaches a terminal that has it', async (t) => {
  const clawd = await instance(t);
  const {id} = await start(clawd, 'colour', String.raw`printf '\033[38;2;1;2;3mtinted\n'; exec cat`);
  const terminal = await openTerminal(t, clawd, {args: ['attach', id], env: {COLORTERM: 'truecolor'}});
  await terminal.sees('tinted');
  t.regex(await terminal.screen('-e'), /38;2;1;2;3mtinted/);
});

test.serial("a session's bare tmux kill-server leaves clawd's server alone", async (t) => {
  const clawd = await instance(t);
  const terminal = await openTerminal(t, clawd);
  const root = await clawd.root('--title', 'vandal');
  // TMUX_TMPDIR makes the default socket one of this test's own.
  const {exitCode} = await root.sh(`TMUX_TMPDIR=${clawd.folder} tmux kill-server`);
  t.not(exitCode, 0);
  await terminal.sees('vandal');
  t.is((await clawd.show(root.id)).state, 'running');
});

test.serial('the status line names who else needs you, and one key goes round them', async (t) => {
  const clawd = await instance(t);
  const [calm, first, second] = [
    await clawd.root('--title', 'calm'),
    await clawd.root('--title', 'first'),
    await clawd.root('--title', 'second'),
  ];
  const terminal = await openTerminal(t, clawd, {args: ['attach', calm.id]});
  await terminal.sees(/dashboard +calm/);
  await asks(first, 'one?');
  await asks(second, 'two?');
  await terminal.sees('first and 1 more need you Ctrl-]');
  await until(async () => (await terminal.tmux('display', '-p', '#{window_bell_flag}')) === '1');
  await terminal.press('C-]');
  await terminal.sees(/dashboard +first.*second needs you/);
  await terminal.press('C-]');
  await terminal.sees(/dashboard +second.*first needs you/);
  second.exit(0);
  await terminal.sees('⏎ attach');
  t.notRegex(await terminal.loses('Ctrl-Q dashboard'), /2 need you/);
});

test.serial('a title is only text in the status line', async (t) => {
  const clawd = await instance(t);
  const marker = path.join(clawd.folder, 'x');
  const title = '#[fg=red]#{pid},}%H #(touch $HOME/../x)';
  const {id} = await start(clawd, title, 'exec cat');
  const terminal = await openTerminal(t, clawd, {args: ['attach', id]});
  await terminal.sees(title);
  t.false(existsSync(marker));
});

test.serial('the return key can be changed, and the old one then reaches the agent', async (t) => {
  const clawd = await instance(t);
  const {id} = await start(clawd, 'keys', recorder);
  const terminal = await openTerminal(t, clawd, {args: ['attach', id]});
  await terminal.sees('recording');
  clawd.configure({keys: {back: 'F12'}});
  await clawd.ok('reload');
  await terminal.sees('F12 dashboard');
  await terminal.press('C-q');
  await until(() => clawd.read('keys'));
  await terminal.press('F12');
  await terminal.sees('⏎ attach');
  t.is(clawd.read('keys'), '\u0011');
});

test.serial('the dashboard comes back by itself when the owner is killed', async (t) => {
  const clawd = await instance(t);
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('No sessions yet');
  await clawd.killOwner();
  await start(clawd, 'afterwards', 'exec cat');
  await terminal.sees('afterwards');
  await terminal.press('C-c');
  await t.notThrowsAsync(terminal.sees(['exit', /exit 0/]));
});
