import {existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {instance} from '../helpers/instance.js';
import {puppetPath} from '../helpers/puppet.js';
import {standIns} from '../helpers/stand-ins.js';

const roomy = {limits: {children: 50}};

const dispatched = async (clawd, ...args) => clawd.puppet((await clawd.ok('dispatch', ...args)).session);

test('a child is exec’d with a short brief that ends in its task', async (t) => {
  const clawd = await instance(t);
  const child = await dispatched(clawd, 'Fix the login');
  const [brief] = child.args();
  t.true(brief.endsWith('\nFix the login'));
  t.true(brief.length - 'Fix the login'.length < 1200);
  for (const words of [/clawd note/, /clawd done/, /Deadline: 30m/, /bottom of the tree.*own subagents/])
    t.regex(brief, words);
  t.notRegex(brief, /clawd dispatch/);
  t.true((await clawd.panes()).has(child.pid));
  t.is(Date.parse(child.deadline) - Date.parse(child.startedAt), 30 * 60_000);
  t.regex((await clawd.root('Lead')).args()[0], /clawd dispatch/);
});

test('awkward prompts arrive as text, once, whatever the shell', async (t) => {
  const clawd = await instance(t, roomy, {env: {SHELL: '/usr/bin/fish'}});
  writeFileSync(path.join(clawd.env.HOME, '.profile'), 'read line');
  for (const prompt of [
    '- [ ] fix login',
    '---\ntitle: x\n---\r\nbody\n\n',
    '/clear',
    'doctor',
    `it's $HOME "x" $(touch ran) \\ #{pane_id};`,
    '~ {briefFile} $& \t\u001B[31m 整理 🚀 ;',
    'x'.repeat(20_000),
  ]) {
    const args = (await dispatched(clawd, '--', prompt)).args();
    t.is(args.length, 1);
    t.true(args[0].startsWith('You are clawd session') && args[0].endsWith(`\nTask:\n${prompt}`));
  }
  t.deepEqual(readdirSync(clawd.work), []);
});

test('a prompt too long for an argument arrives whole in a file, up to 1 MiB', async (t) => {
  const clawd = await instance(t, {agents: {puppet: {command: [puppetPath, '{brief}', '--file={briefFile}']}}});
  for (const prompt of ['é\r\n'.repeat(50_000), '\u0001'.repeat(2 ** 20), 'a\0b']) {
    const [brief, option] = (await dispatched(clawd, '--file', '-', {input: prompt})).args();
    const file = option.replace('--file=', '');
    t.true(brief.includes(file));
    t.true(readFileSync(file, 'utf8').endsWith(`\nTask:\n${prompt}`));
  }
  t.like(await clawd.json('dispatch', '--file', '-', {input: 'x'.repeat(2 ** 20 + 1)}), {
    exitCode: 2,
    error: {code: 'too_large'},
  });
  t.like(await clawd.json('dispatch', '--file', '/dev/zero'), {exitCode: 2, error: {code: 'too_large'}});
});

test('awkward titles and folders are text, and nothing runs', async (t) => {
  const clawd = await instance(t, roomy);
  const folder = path.join(clawd.work, 'd#[x] y #(touch ran);');
  mkdirSync(folder);
  for (const title of ['v1.2', 'fix:auth', '#(touch ran)', '整理文件 🚀']) {
    const child = await dispatched(clawd, '--title', title, '--cwd', folder, 'task');
    t.is((await clawd.show(title)).id, child.id);
    t.is((await child.sh('pwd')).stdout, folder);
  }
  t.is((await clawd.exec(['true'], '--title', 'a\u001B]0;x\u0007\u001B[2Jb\nc')).title, 'ab c');
  t.false([clawd.work, folder, '/'].some((each) => existsSync(path.join(each, 'ran'))));
});

test('closing "api" twice leaves "api-two" alone', async (t) => {
  const clawd = await instance(t);
  await clawd.exec(['sleep', '600'], '--title', 'api');
  const other = await clawd.exec(['sleep', '600'], '--title', 'api-two');
  await clawd.ok('close', 'api');
  t.deepEqual((await clawd.ok('close', 'api')).closed, []);
  t.like(await clawd.show(other.id.slice(0, 5)), {title: 'api-two', state: 'running'});
});

test('a wrong call names its cause, and spends nothing', async (t) => {
  const clawd = await instance(t, {agents: {gone: {command: ['no-such-agent']}}});
  writeFileSync(path.join(clawd.work, 'utf16'), Buffer.from('\uFEFFtask', 'utf16le'));
  for (const [args, words] of [
    [['--agent', 'gone', 'x'], /"no-such-agent"/],
    [['--agent', 'Claude', 'x'], /Did you mean claude/],
    [['--cwd', 'nowhere', 'x'], /nowhere does not exist/],
    [['--cwd', 'utf16', 'x'], /is not a folder/],
    [['--exec', '--', 'no-such-command'], /"no-such-command"/],
    [['--exec'], /needs a command/],
    [['--exec', 'ls'], /after "--"/],
    [['--timeout', '30', 'x'], /Add a unit, as in 30s or 30m/],
    [['--timeout', '5m3x', 'x'], /not a usable duration/],
    [['--timeout', '5h', 'x'], /limit of 4h/],
    [['--titel', 'x'], /Did you mean --title/],
    [['--title', '--wait', 'x'], /--title needs a value/],
    [['- [ ] x'], /follows "--"/],
    [['--permissions', 'all', 'x'], /one of ask, edits, auto, full/],
    [['--permissions', 'ask', 'x'], /cannot narrow/],
    [['--model=--help', 'x'], /not the name of a model/],
    [['--base', 'main', 'x'], /Add --worktree/],
    [['--file', 'absent'], /no such file/],
    [['--file', 'utf16'], /not UTF-8/],
    [['--file', 'utf16', 'x'], /not both/],
    [[' '], /task is missing/],
  ]) {
    const {exitCode, error} = await clawd.json('dispatch', ...args);
    t.deepEqual([exitCode, error?.code], [2, 'bad_request'], args.join(' '));
    t.regex(error.message, words);
  }
  t.like(await clawd.json('show', 'nobody'), {exitCode: 1, error: {code: 'not_found'}});
  t.deepEqual(await clawd.ls('--all'), []);
  t.is((await clawd.ok('status')).meters.rate.used, 0);
});

test('an agent that exits with no result has failed, with its code and last words', async (t) => {
  const agents = {quitter: {command: ['sh', '-c', 'echo not logged in; exit 1']}, mute: {command: ['true']}};
  const clawd = await instance(t, {agents});
  t.like(await clawd.json('dispatch', '--wait', '--agent', 'quitter', 'x'), {
    exitCode: 1,
    session: {outcome: 'failed', exitCode: 1, result: null, lastWords: 'not logged in'},
  });
  t.like(await clawd.json('dispatch', '--wait', '--agent', 'mute', 'x'), {
    exitCode: 1,
    session: {outcome: 'failed', exitCode: 0},
  });
  t.is((await clawd.ok('status')).meters.slots.used, 0);
});

test('a plain command is judged by its exit code, and its output is kept', async (t) => {
  const clawd = await instance(t);
  const run = (script) => clawd.json('dispatch', '--wait', '--exec', '--', 'sh', '-c', script);
  t.like(await run('echo fine'), {
    exitCode: 0,
    session: {outcome: 'succeeded', exitCode: 0, result: {summary: 'fine'}},
  });
  t.like(await run('kill -9 $$'), {exitCode: 1, session: {outcome: 'failed'}});
  const {session} = await run('seq 500; exit 7');
  t.like(session, {outcome: 'failed', exitCode: 7});
  t.deepEqual(
    (await clawd.run('logs', session.id)).stdout.split('\n'),
    Array.from({length: 500}, (_, index) => `${index + 1}`),
  );
});

test("a child gets its caller's environment, less the caller's identity, and it is never stored", async (t) => {
  const clawd = await instance(t, {agents: standIns}, {start: false});
  await clawd.ok('start', {env: {A: 'old', B: '1', DISPLAY: ':9'}});
  const big = 'secret-$"~\n'.repeat(3000);
  const env = {
    A: 'new',
    BIG: big,
    SHELL: '/bin/odd',
    TMUX: '/x,1,0',
    CLAUDECODE: '1',
    CLAUDE_CODE_MESSAGING_TOKEN: 't',
    CLAUDE_CODE_USE_BEDROCK: '1',
  };
  const child = await dispatched(clawd, '--agent', 'claude', 'task', {env});
  const seen = JSON.parse((await child.sh('node -p "JSON.stringify(process.env)"')).stdout);
  t.like(seen, {
    A: 'new',
    BIG: big,
    SHELL: '/bin/odd',
    CLAUDE_CODE_USE_BEDROCK: '1',
    CLAWD_SESSION: child.id,
    CLAWD_HOME: clawd.home,
  });
  t.deepEqual(
    ['B', 'DISPLAY', 'TMUX', 'TMUX_PANE', 'CLAUDECODE', 'CLAUDE_CODE_MESSAGING_TOKEN'].filter((name) => name in seen),
    [],
  );
  await clawd.ok('close', child.id);
  t.like(await (await clawd.root()).sh(`grep -rlsF -D skip -e secret- -e ${seen.CLAWD_MARKER} "$CLAWD_HOME"`), {
    stdout: '',
  });
});

test('a repeated key gives the same session and spends nothing, and a changed request is refused', async (t) => {
  const clawd = await instance(t, {limits: {children: 1}});
  const replies = await Promise.all([1, 2, 3, 4].map(() => clawd.ok('dispatch', '--key', 'k', 'task')));
  t.is(new Set(replies.map(({session}) => session.id)).size, 1);
  t.like(await clawd.json('dispatch', '--key', 'k', 'another'), {exitCode: 2, error: {code: 'bad_request'}});
  await clawd.ok('close', replies[0].session.id);
  await clawd.killOwner();
  t.like(await clawd.ok('dispatch', '--key', 'k', 'task'), {session: {id: replies[0].session.id, state: 'ended'}});
  t.is((await clawd.ok('status')).meters.rate.used, 1);
});
