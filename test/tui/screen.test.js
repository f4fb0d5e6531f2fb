import {fileURLToPath} from 'node:url';
import test from 'ava';
import stringWidth from 'string-width';
import {instance} from '../helpers/instance.js';
import {openTerminal} from './terminal.js';

test.serial('awkward titles and output are text, and the borders line up at every size', async (t) => {
  const clawd = await instance(t);
  const noise = String.raw`printf '\033[31mred\033[0m \033[5mblink\033[0m 整理文件%0200d\n' 0; exec cat`;
  for (const title of ['整理文件 🚀', '#(touch x)', 'a\u001B[2Jb'])
    await clawd.ok('new', '--title', title, '--exec', '--', 'sh', '-c', noise);
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('red blink');
  for (const [columns, rows] of [
    [80, 24],
    [250, 70],
    [30, 8],
    [120, 40],
  ]) {
    await terminal.resize(columns, rows);
    const bottom = new RegExp(`^╰[─╯╰]{${columns - 2}}╯$|^╰─+╯╰─+╯$`, 'm');
    const linedUp = {
      test: (screen) => screen.match(/^[│╭╰].*/gm).every((line) => stringWidth(line) === columns),
      toString: () => `every border at column ${columns}`,
    };
    await t.notThrowsAsync(terminal.sees([bottom, '#(touch', linedUp]));
  }
  await terminal.sees('red');
  const coloured = await terminal.screen('-e');
  t.regex(coloured, /\[31m(.\[49m)?red/);
  t.notRegex(coloured, /\[5m/);
});

test.serial('wide text that moves by a cell leaves no hole', async (t) => {
  const clawd = await instance(t);
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('No sessions yet');
  await terminal.press('n', 'a整理b整理c');
  await terminal.sees('a整理b整理c');
  await terminal.press('Left', 'Left', 'Left', 'x');
  await terminal.sees('a整理bx整理c');
  await terminal.press('Home', 'y');
  await t.notThrowsAsync(terminal.sees(['ya整', /ya整理bx整理c/]));
});

test.serial('NO_COLOR leaves no colour, on the dashboard or in the status line', async (t) => {
  const clawd = await instance(t);
  await clawd.ok('new', '--exec', '--', 'sh', '-c', 'echo plain words; exec cat');
  const terminal = await openTerminal(t, clawd, {env: {NO_COLOR: '1'}});
  const colour = /\[(\d+;)*[34][0-8][;m]/;
  await terminal.sees('│ plain words');
  t.notRegex(await terminal.screen('-e'), colour);
  await terminal.press('Enter');
  await terminal.sees('Ctrl-Q');
  t.notRegex(await terminal.screen('-e'), colour);
});

// The built dashboard over a desk whose sessions change as fast as it can draw them.
const restless = (t, mode) => {
  const program = ['--expose-gc', fileURLToPath(new URL('restless.js', import.meta.url)), mode];
  return openTerminal(t, {env: {PATH: process.env.PATH}, work: '/'}, {columns: 80, rows: 24, program});
};

test.serial('100 sessions scroll at 80×24 through 20,000 updates, with no clearing and a flat heap', async (t) => {
  const terminal = await restless(t, 'updates');
  const [, growth, clears] = /grew (-?\d+) kB, cleared (\d+)/.exec(
    await terminal.sees(/grew -?\d+ kB, cleared \d+/, 150_000),
  );
  t.true(Number(growth) < 2000, `${growth} kB`);
  t.is(clears, '0');
  await terminal.press('G');
  await t.notThrowsAsync(terminal.sees(['100 of 100', /›. task 99 /]));
});

test.serial('a view that throws is shown and recorded once, and the rest goes on', async (t) => {
  const terminal = await restless(t, 'faulty');
  await terminal.sees('task 0');
  await terminal.press('j');
  await t.notThrowsAsync(terminal.sees(['This view failed', /›. task 1 /]));
  await terminal.press('C-l', 'j');
  await terminal.sees(/›. task 2 [^]*faults 1 /);
  await t.notThrowsAsync(terminal.loses(/This view failed/));
});
