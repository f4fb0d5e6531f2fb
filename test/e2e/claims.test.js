import {existsSync, rmSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {initRepository, write} from '../git/helpers.js';
import {instance} from '../helpers/instance.js';
import {until} from '../helpers/until.js';

const inRepository = async (t, settings) => {
  const clawd = await instance(t, {limits: {children: 20}, ...settings});
  initRepository(clawd.work);
  const mayEdit = async ({id}, file, tool = 'Write') => {
    const input = JSON.stringify({
      tool_name: tool,
      cwd: clawd.work,
      tool_input: {[tool === 'Write' ? 'file_path' : 'notebook_path']: file},
    });
    const {exitCode, stderr} = await clawd.run('hook', 'claims', {input, env: {CLAWD_SESSION: id}});
    return exitCode === 0 || `${exitCode} ${stderr}`;
  };
  return {...clawd, mayEdit};
};

test('claims conflict by real path and by component', async (t) => {
  const clawd = await inRepository(t);
  const other = initRepository(path.join(clawd.folder, 'other'));
  symlinkSync('src', path.join(clawd.work, 'link'));
  const claim = async (file, cwd = clawd.work, ...more) =>
    (await clawd.json('dispatch', '--claim', file, ...more, 'a task', {cwd})).error ?? null;

  const holder = await clawd.root('--claim', './src/', '--title', 'holder');
  t.is(await claim('src', other), null);
  t.regex((await claim('src/a.ts')).message, /src\/a\.ts.*holder|holder.*src/s);
  t.like(await claim('link/new/file'), {code: 'claim_conflict'});
  t.deepEqual([await claim('a/b'), await claim('a/bc')], [null, null]);
  t.deepEqual(
    [await claim('src', clawd.work, '--worktree'), await claim('src', clawd.work, '--worktree')],
    [null, null],
  );
  await clawd.ok('close', holder.id);
  t.is(await claim('src/a.ts'), null);
});

test("the edit hook keeps a session in its own claim and out of others'", async (t) => {
  const clawd = await inRepository(t);
  const {mayEdit} = clawd;
  const parent = await clawd.root('--claim', 'src', '--title', 'parent');
  const child = await parent.dispatch('--claim', 'src/part', '--title', 'child');
  const apart = await parent.dispatch('--worktree', '--claim', 'src');
  const free = await clawd.root();
  symlinkSync('src', path.join(clawd.work, 'link'));

  t.true(await mayEdit(parent, 'src/c.txt'));
  t.true(await mayEdit(child, 'src/part/new.txt'));
  t.true(await mayEdit(child, path.join(clawd.folder, 'elsewhere.txt')));
  t.true(await mayEdit(free, 'a.txt'));
  t.true(await mayEdit(apart, path.join(apart.cwd, 'src/c.txt')));
  t.regex(await mayEdit(parent, 'src/part/new.txt'), /^2 .*claimed by .*"child"/);
  t.regex(await mayEdit(child, 'src/c.txt'), /^2 .*claimed by .*"parent"/);
  t.regex(await mayEdit(free, 'link/x.ipynb', 'NotebookEdit'), /^2 .*claimed by .*"parent"/);
  t.regex(await mayEdit(child, 'a.txt'), /^2 .*outside this session's claim/);
  t.regex(await mayEdit(apart, 'a.txt'), /^2 .*outside this session's claim/);

  await clawd.killOwner();
  await clawd.ok('close', parent.id, '--yes');
  await until(() => !existsSync(path.join(clawd.home, 'claims')));
  t.true(await mayEdit(free, 'src/c.txt'));
});

test('a result lists the files that changed and that nobody had claimed', async (t) => {
  const clawd = await inRepository(t);
  write(clawd.work, {'earlier.txt': '', 'edited-again.txt': '', '.git/info/exclude': '*.log\n'});
  rmSync(path.join(clawd.work, 'src/c.txt'));
  await clawd.root('--claim', 'theirs.txt');
  const script =
    'touch mine.txt theirs.txt out.log new.txt; rm b.txt; echo x | tee -a a.txt edited-again.txt; git commit -qm x a.txt';
  const {id} = await clawd.exec(['sh', '-c', script], '--claim', 'mine.txt');
  t.deepEqual((await clawd.ended(id)).unclaimed, ['a.txt', 'b.txt', 'edited-again.txt', 'new.txt']);
  t.regex((await clawd.run('wait', id)).stdout, /claimed by nobody: a\.txt/);
});
