import {mkdirSync, statSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {instance} from '../helpers/instance.js';
import {onLinux} from '../helpers/processes.js';
import {asClaude, standIns} from '../helpers/stand-ins.js';
import {until} from '../helpers/until.js';

const sleeper = ['--exec', '--', 'sleep', '600'];

test('40 dispatches at once against a quota of 5 give 5 records, 5 windows and 35 refusals', async (t) => {
  const clawd = await instance(t);
  const replies = await Promise.all(Array.from({length: 40}, () => clawd.json('dispatch', ...sleeper)));
  const refusals = replies.filter(({error}) => error);
  t.is(refusals.length, 35);
  for (const refusal of refusals) t.like(refusal, {exitCode: 75, error: {code: 'parent_full', retryAfter: 60}});
  t.is((await clawd.ls('--all')).filter(({depth}) => depth === 1).length, 5);
  t.is((await clawd.panes()).size, 5);
  t.is((await clawd.ok('status')).meters.rate.used, 5);
  t.is((await clawd.events('started')).length, 5);
});

test('the total holds across roots, and roots have a limit of their own', async (t) => {
  const clawd = await instance(t, {limits: {total: 2, roots: 2}});
  const [first, second] = [await clawd.root(), await clawd.root()];
  t.like(await clawd.json('new'), {exitCode: 75, error: {code: 'roots_full'}});
  const child = await first.dispatch();
  await second.dispatch();
  t.like(await second.json('dispatch', 'x'), {exitCode: 75, error: {code: 'machine_full'}});
  child.exit(0);
  await first.json('wait');
  t.is((await second.json('dispatch', 'x')).exitCode, 0);
});

test('the rate window slides, and says exactly how long to wait', async (t) => {
  const clawd = await instance(t, {limits: {rate: 2, rateWindow: '1h'}});
  const first = await clawd.exec(['true']);
  await clawd.exec(['true']);
  const {error} = await clawd.json('dispatch', ...sleeper);
  t.is(error.code, 'rate_limited');
  t.true(error.retryAfter <= 3600 && error.retryAfter >= 3600 - (Date.now() - Date.parse(first.startedAt)) / 1000);
  await clawd.root();
  clawd.configure({limits: {rate: 2, rateWindow: '1s'}});
  await clawd.ok('reload');
  await until(async () => (await clawd.json('dispatch', ...sleeper)).exitCode === 0);
});

test("a root's allowance covers its whole tree, until the person renews it", async (t) => {
  const clawd = await instance(t, {limits: {dispatches: 2, depth: 2}});
  const root = await clawd.root();
  const child = await root.dispatch();
  const grandchild = await child.dispatch();
  t.is((await grandchild.json('dispatch', 'x')).error.code, 'depth_exceeded');
  for (const who of [root, child])
    t.like(await who.json('dispatch', 'x'), {exitCode: 77, error: {code: 'over_budget'}});
  await clawd.ok('unpause', child.id);
  t.is((await root.json('dispatch', 'x')).exitCode, 0);
});

test('a slot is held until the processes are gone, not until the result is in', async (t) => {
  const clawd = await instance(t, {limits: {children: 1}});
  const root = await clawd.root();
  const child = await root.dispatch();
  await child.self('trap "" TERM HUP');
  const {stdout} = await root.sh(`clawd close ${child.id} >/dev/null &
    until clawd show --json ${child.id} | grep -q '"state":"stopping"\\|"state":"ended"'; do :; done
    until clawd dispatch x >/dev/null 2>&1; do :; done
    kill -0 ${child.pid} 2>/dev/null && echo overlap`);
  t.is(stdout, '');
});

test('50,000 refusals spend no ticket, and keep the log small', async (t) => {
  const clawd = await instance(t);
  const child = await (await clawd.root()).dispatch();
  const flood = new URL('../helpers/flood.js', import.meta.url).pathname;
  t.is((await child.sh(`node '${flood}' 50000`)).stdout, '{"depth_exceeded":50000}');
  t.is((await clawd.ok('status')).meters.rate.used, 1);
  t.deepEqual(
    (await clawd.events('refused')).map(({count}) => count),
    [50_000],
  );
  t.true(statSync(path.join(clawd.home, 'events.jsonl')).size < 64 * 1024);
});

(onLinux ? test : test.skip)('with too little memory nothing starts', async (t) => {
  const clawd = await instance(t, {limits: {minFreeMemory: '1000TB'}});
  t.like(await clawd.json('dispatch', 'x'), {exitCode: 75, error: {code: 'low_memory'}});
  t.deepEqual(await clawd.ls('--all'), []);
});

test('claims conflict by real path and component, across roots, until their holder ends', async (t) => {
  const clawd = await instance(t, {limits: {children: 20, depth: 2}});
  for (const folder of ['src', 'other']) mkdirSync(path.join(clawd.work, folder));
  symlinkSync('src', path.join(clawd.work, 'link'));
  const holder = await (await clawd.root()).dispatch('--title', 'holder', '--claim', './src/', '--claim', 'a/b');
  t.true(holder.args()[0].includes(path.join(clawd.work, 'src')));
  const claim = (file, cwd = '.') =>
    clawd.json('dispatch', '--claim', file, ...sleeper, {cwd: path.join(clawd.work, cwd)});
  for (const args of [['src/a.ts'], ['link/new/deep.ts'], ['.'], ['../src', 'other'], ['a']]) {
    const {exitCode, error} = await claim(...args);
    t.deepEqual([exitCode, error.code], [75, 'claim_conflict']);
    t.regex(error.message, /work\/(src|a\/b), which "holder"/);
  }
  for (const args of [['a/bc'], ['src', 'other']]) t.is((await claim(...args)).exitCode, 0);
  await holder.dispatch('--claim', 'src/part');
  t.is((await holder.json('dispatch', '--claim', 'src/part/x', 'x')).error.code, 'claim_conflict');
  await clawd.ok('close', holder.id, '--yes');
  t.is((await claim('src')).exitCode, 0);
});

test('past its token budget a tree is refused, its children are told, and its root is paused', async (t) => {
  const prices = {scripted: {input: 2, output: 10}};
  const clawd = await instance(t, {agent: 'claude', agents: standIns, prices, limits: {tokens: 1000}});
  const root = asClaude(clawd, await clawd.root());
  const child = asClaude(clawd, await root.dispatch());
  root.bill(400);
  root.hook({});
  await clawd.when(root.id, ({usage}) => usage?.input === 400);
  t.is((await root.json('whoami')).mayDispatch, true);
  child.bill(600);
  child.hook({});
  await clawd.when(root.id, ({paused}) => paused);
  t.like(await root.json('dispatch', 'x'), {exitCode: 77, error: {code: 'over_budget'}});
  await until(async () => (await clawd.ok('show', child.id)).messages.some(({text}) => /budget is spent/.test(text)));
  t.is((await clawd.events('over_budget')).length, 1);
  t.like(await clawd.ok('usage'), {trees: [{root: root.id, usage: {input: 1000, cost: 0.002}}]});
  await clawd.ok('unpause', root.id);
  t.is((await root.json('dispatch', 'x')).exitCode, 0);
});
