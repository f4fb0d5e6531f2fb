import {writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {instance} from '../helpers/instance.js';
import {puppetPath} from '../helpers/puppet.js';
import {asClaude, standIns} from '../helpers/stand-ins.js';

const finish = async (clawd, child, summary) => {
  await child.run('done', summary);
  child.exit(0);
  await clawd.ended(child.id);
};

test('resume keeps the id, place, claims and earlier results, and passes the gate', async (t) => {
  const clawd = await instance(t, {agent: 'claude', agents: standIns, limits: {children: 1, dispatches: 3}});
  const root = await clawd.root();
  const child = await root.dispatch('--claim', 'src');
  t.regex((await root.json('resume', child.id, 'x')).error.message, /has not ended/);
  asClaude(clawd, child).hook();
  await finish(clawd, child, 'first try');
  const blocker = await root.dispatch();
  t.is((await root.json('resume', child.id, 'x')).error.code, 'parent_full');
  t.is((await blocker.json('resume', child.id, 'x')).error.code, 'not_allowed');
  await root.run('close', blocker.id);

  const again = await clawd.puppet((await root.json('resume', child.id, 'Fix the test too')).session);
  t.like(again, {id: child.id, parent: root.id, depth: 1, claims: child.claims, result: null, outcome: null});
  t.true(again.deadline > child.deadline);
  t.regex(again.args().join(' '), new RegExp(`--resume.conversation-${child.id}[^]*Fix the test too$`));
  await finish(clawd, again, 'second try');
  t.like(await root.json('wait'), {
    sessions: [{result: {summary: 'second try'}, earlierResults: [{summary: 'first try'}]}],
  });
  t.is((await root.json('resume', child.id, 'x')).error.code, 'over_budget');
});

test('a plain command cannot be resumed', async (t) => {
  const clawd = await instance(t);
  const {id} = await clawd.ended((await clawd.exec(['true'])).id);
  t.like(await clawd.json('resume', id), {exitCode: 2, error: {code: 'bad_request'}});
});

test('new --resume brings a conversation in, and no id becomes a flag', async (t) => {
  const clawd = await instance(t, {agent: 'claude', agents: standIns});
  t.regex((await clawd.root('--resume', 'abc-123')).args().join(' '), /--resume.abc-123/);
  t.is((await clawd.json('new', '--resume=--help')).error.code, 'bad_request');
});

test('a handoff moves the children, the unread results and the budget, and multiplies nothing', async (t) => {
  const agents = {puppet: {command: [puppetPath, '{brief}'], permissions: 'edits'}};
  const clawd = await instance(t, {agents, limits: {dispatches: 3}});
  const old = await clawd.root('--title', 'lead', '--claim', 'src');
  const [live, ended] = [await old.dispatch('--claim', 'src/a'), await old.dispatch()];
  await finish(clawd, ended, 'unread');
  await live.run('send', 'parent', 'a question');
  writeFileSync(path.join(clawd.work, 'handoff.md'), '# Goal\nShip it');

  const {stdout} = await old.sh(
    'clawd handoff --json --file handoff.md; clawd dispatch --json x; clawd handoff --json again',
  );
  const [handed, ...refused] = stdout.split('\n').map((line) => JSON.parse(line));
  t.deepEqual(
    refused.map(({error}) => error.code),
    ['not_allowed', 'not_allowed'],
  );
  const next = await clawd.puppet(handed.session);
  t.like(next, {parent: null, title: 'lead', cwd: old.cwd, permissions: 'edits', claims: old.claims});
  t.true(next.args()[0].endsWith('# Goal\nShip it'));
  t.is((await clawd.ok('status')).meters.rate.used, 3);
  t.like(await clawd.ended(old.id), {outcome: 'succeeded', handedTo: next.id});
  t.like(await clawd.show(live.id), {parent: next.id, state: 'running', orphan: false});
  t.like(await next.json('wait', '--any'), {
    sessions: [{id: ended.id, result: {summary: 'unread'}}],
    messages: [{text: 'a question'}],
  });
  await next.dispatch();
  t.is((await next.json('dispatch', 'x')).error.code, 'over_budget');

  const resumed = await clawd.puppet((await clawd.ok('resume', old.id, 'again')).session);
  t.is((await resumed.json('dispatch', 'x')).error.code, 'not_allowed');
});

test('only an agent root may hand off, and a refused handoff moves nothing', async (t) => {
  const clawd = await instance(t, {limits: {rate: 1}});
  const shell = await clawd.root('--exec', '--', puppetPath);
  for (const who of [shell, clawd]) t.is((await who.json('handoff', 'x')).error.code, 'not_allowed');
  const root = await clawd.root();
  const child = await root.dispatch();
  t.is((await root.json('handoff', 'x')).error.code, 'rate_limited');
  t.is((await clawd.show(child.id)).parent, root.id);
});
