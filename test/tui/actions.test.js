import {mkdirSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {instance} from '../helpers/instance.js';
import {until} from '../helpers/until.js';
import {openTerminal} from './terminal.js';

/** A root with one child, and the dashboard with the root selected. */
const family = async (t, settings) => {
  const clawd = await instance(t, settings);
  const root = await clawd.root('--title', 'lead');
  const child = await root.dispatch('--title', 'helper');
  const terminal = await openTerminal(t, clawd);
  await terminal.sees(/╰ . helper/);
  return {clawd, root, child, terminal};
};

const titled = (clawd, title) =>
  until(async () => (await clawd.ls('--all')).find((session) => session.title === title && session.pid));

test.serial('n starts a root with a typed and pasted task, in the chosen folder', async (t) => {
  const clawd = await instance(t);
  mkdirSync(path.join(clawd.work, 'd#[x] y'));
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('No sessions yet');
  await terminal.press('n', 'first', 'C-j');
  await terminal.sees('first');
  await terminal.paste('q x\n整理 $(date)');
  await terminal.sees('整理');
  await terminal.press('Tab', 'Tab', 'End', '/d#[x] y', 'Tab', 'Tab', 'mine', 'Enter');
  const root = await clawd.puppet(await titled(clawd, 'mine'));
  t.true(root.args()[0].includes('first\nq x\n整理 $(date)'));
  t.is(root.cwd, path.join(clawd.work, 'd#[x] y'));
  await terminal.sees(/›. mine/);
});

test.serial('d dispatches through the gate; a refusal keeps what was typed', async (t) => {
  const {clawd, root, child, terminal} = await family(t, {limits: {children: 1}});
  await terminal.press('d', 'second task', 'Enter');
  await t.notThrowsAsync(terminal.sees(['quota is full', /second task/]));
  await terminal.press('Escape');
  await terminal.sees('dispatch refused');
  await clawd.ok('close', child.id);
  await terminal.press('d');
  await terminal.sees('second task');
  await terminal.press('Enter');
  t.is((await titled(clawd, 'second task')).parent, root.id);
});

test.serial('repeated refusals fold into a count', async (t) => {
  const {child, terminal} = await family(t);
  for (let tries = 0; tries < 3; tries++) await child.run('dispatch', 'more');
  await t.notThrowsAsync(terminal.sees(['×3', /helper ×3 dispatch refused: Children cannot dispatch/]));
});

test.serial('s, e and t send, extend, take over and release', async (t) => {
  const {clawd, child, terminal} = await family(t);
  await terminal.press('j', 's', 'use the cache', 'Enter');
  await terminal.sees('Sent to helper');
  t.regex((await child.run('inbox', '--all')).stdout, /use the cache/);
  await terminal.press('e', '5', 'Enter');
  await terminal.sees('Add a unit');
  await terminal.press('h', 'Enter');
  await terminal.sees(/5h(29|30)m left/);
  await terminal.press('t');
  await clawd.when(child.id, ({takenOver}) => takenOver);
  await terminal.sees('helper is yours');
  await terminal.press('t');
  await clawd.when(child.id, ({takenOver}) => !takenOver);
});

test.serial('a key that does not apply says why', async (t) => {
  const {terminal} = await family(t);
  t.notRegex(await terminal.screen(), /m merge/);
  await terminal.press('m');
  await terminal.sees('lead has not ended yet.');
});

test.serial('p and P pause and unpause, U renews, and R reloads', async (t) => {
  const {clawd, root, child, terminal} = await family(t);
  await terminal.press('j', 'p');
  await terminal.sees('Paused lead');
  t.is((await root.json('dispatch', 'x')).error.code, 'paused');
  await terminal.press('p');
  await clawd.when(child.id, ({paused}) => !paused);
  await root.dispatch();
  await terminal.press('U');
  await clawd.when(root.id, ({account}) => account.dispatches === 0);
  await terminal.press('P');
  await terminal.sees('PAUSED');
  await terminal.press('P');
  await terminal.loses('PAUSED');
  clawd.configure({limits: {total: 7}});
  await terminal.press('R');
  await terminal.sees('2/7');
});

test.serial('x lists what would be lost, and can keep the children', async (t) => {
  const {clawd, root, child, terminal} = await family(t);
  await child.run('note', 'my whole plan');
  await terminal.sees('my whole plan');
  await terminal.press('x');
  await t.notThrowsAsync(terminal.sees(['Close lead?', /helper +<1m +my whole plan/]));
  await terminal.press('o');
  await clawd.ended(root.id);
  await terminal.sees('orphan');
  await terminal.press('j', 'x', 'y');
  t.is((await clawd.ended(child.id)).outcome, 'cancelled');
});

test.serial("! opens a shell in the session's folder", async (t) => {
  const {clawd, terminal} = await family(t);
  await terminal.press('!');
  await terminal.sees(/dashboard +shell in work/);
  await terminal.press('pwd >where; exit', 'Enter');
  await terminal.sees('Sessions');
  t.is(clawd.read('where').trim(), clawd.work);
});

test.serial('the tabs show the brief, result, events and facts', async (t) => {
  const {child, terminal} = await family(t);
  await terminal.press('j', '2');
  await terminal.sees('a task');
  await terminal.press('5');
  await terminal.sees(/helper started by lead[^]*helper started by lead/);
  await terminal.press('Tab');
  await terminal.sees(/Started by +lead/);
  await terminal.press('1');
  await child.self('echo live words');
  await terminal.sees('live words');
  void child.sh('seq -f "row %g." 3000 | clawd done --left "the rest" --file -').catch(() => {});
  await terminal.sees(/✓ helper[^]*│ row 2\./);
  await terminal.press('Enter', 'G');
  await t.notThrowsAsync(terminal.sees(['row 3000.', /Left undone.*\n│ the rest/]));
});

test.serial('a worktree shows its diff, and m and C merge and clean it', async (t) => {
  const identity = Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => [
      [`GIT_${role}_NAME`, 'a'],
      [`GIT_${role}_EMAIL`, 'a@example.com'],
    ]),
  );
  const clawd = await instance(t, {}, {env: identity});
  writeFileSync(path.join(clawd.work, 'a.txt'), 'old\n');
  await execa('sh', ['-c', 'git init -qb main && git add . && git commit -qm first'], {
    cwd: clawd.work,
    env: clawd.env,
    extendEnv: false,
  });
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('No sessions yet');
  await terminal.press('n', 'echo fresh >a.txt', 'Tab', 'Right', 'Tab', 'Tab', 'Space', 'Tab', 'edit', 'Enter');
  await terminal.sees('✓ edit');
  await terminal.press('4');
  await terminal.sees(/-old.*\n│ \+fresh/);
  await terminal.press('m');
  await terminal.sees('Merge edit into main?');
  await terminal.press('y');
  await terminal.sees('Merged edit');
  t.is(clawd.read('a.txt'), 'fresh\n');
  await terminal.press('C', 'y');
  await terminal.sees('Removed 1 worktree');
});

test.serial('r resumes an ended agent', async (t) => {
  const clawd = await instance(t, {agents: {claude: {command: ['sh', '-c', 'echo "$@" >arguments', 'claude']}}});
  const {session} = await clawd.ok('new', '--agent', 'claude', '--title', 'again', 'first');
  await clawd.ended(session.id);
  const terminal = await openTerminal(t, clawd);
  await terminal.sees('r resume');
  await terminal.press('r', 'once more', 'Enter');
  await until(() => clawd.read('arguments').includes('once more'));
  t.is((await clawd.show(session.id)).run, 2);
});

test.serial('a folded parent shows a waiting child, and w goes to it', async (t) => {
  const {child, terminal} = await family(t);
  await terminal.press('Left');
  await terminal.sees('lead +1');
  await child.self(String.raw`printf '\033]2;clawd:needs_input:approve: npm publish\007'`);
  await terminal.sees(/lead \+1 .*▲ helper needs you/);
  await terminal.press('w');
  await t.notThrowsAsync(terminal.sees([/›╰ ▲ helper/, /asks +approve: npm publish/]));
});

test.serial('the filter, the mouse, history and the pages', async (t) => {
  const {clawd, terminal} = await family(t);
  await clawd.root('--title', 'other');
  await terminal.sees(/. other +puppet/);
  await terminal.press('/', 'HELP', 'Enter');
  await terminal.sees(/›╰ . helper/);
  await t.notThrowsAsync(terminal.loses(/other +puppet/));
  await terminal.press('Escape');
  const row = (await terminal.sees(/other +puppet/)).split('\n').findIndex((line) => /other +puppet/.test(line));
  await terminal.mouse(0, 8, row);
  await terminal.sees(/›. other/);
  await terminal.press('H');
  await terminal.sees(/History[^]*›. other/);
  await terminal.press('L');
  await t.notThrowsAsync(terminal.sees(['The worst case', /20 ┤╌+ cap/]));
  await terminal.press('E');
  await terminal.sees(/Events.*\n│.*lead started/);
});

test.serial('Q stops everything after a question', async (t) => {
  const {clawd, terminal} = await family(t);
  await terminal.press('Q');
  await terminal.sees('This ends 2 live sessions');
  await terminal.press('y');
  await terminal.sees('exit 0');
  t.is((await clawd.run('ls')).exitCode, 69);
});
