import {cpSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import test from 'ava';
import {execa} from 'execa';
import {instance} from '../helpers/instance.js';
import {isRunning} from '../helpers/processes.js';

const checkout = fileURLToPath(new URL('../..', import.meta.url));

/** Unpacks what `npm pack` ships under a path with a space, as `version`. Only koffi is not bundled. */
const install = async (clawd, version) => {
  const {stdout} = await execa('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], {cwd: checkout});
  const folder = path.join(clawd.folder, `my tools ${version}`);
  const [{files, version: current}] = JSON.parse(stdout);
  for (const {path: file} of files) {
    cpSync(path.join(checkout, file), path.join(folder, file));
    if (!/^dist\/.*js$/.test(file) && !file.endsWith('.v8')) continue;
    const text = readFileSync(path.join(folder, file), 'utf8');
    const build = /build:"(\w{12})"/.exec(
      readFileSync(path.join(checkout, 'dist/cli.js'), 'utf8').replaceAll('\n', ''),
    )[1];
    writeFileSync(
      path.join(folder, file),
      file.endsWith('.v8') ? '' : text.replaceAll(`"${current}"`, `"${version}"`).replaceAll(build, version),
    );
  }
  symlinkSync(path.join(checkout, 'node_modules'), path.join(folder, 'node_modules'));
  return async (verb, ...args) => {
    const options = {env: clawd.env, extendEnv: false, cwd: clawd.work};
    return JSON.parse((await execa(path.join(folder, 'bin/clawd'), [verb, '--json', ...args], options)).stdout);
  };
};

test('after an upgrade the supervisor is replaced and no session ends, but never by an older clawd', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  const older = await install(clawd, '0.0.1');
  const before = await older('start');
  t.is(before.supervisor.version, '0.0.1');
  const root = await clawd.puppet((await older('new')).session);
  const child = await root.dispatch();
  const waiting = root.json('wait');

  const after = await clawd.ok('status');
  t.not(after.supervisor.version, '0.0.1');
  t.false(isRunning(before.supervisor.pid));
  t.is(after.tmux.pid, before.tmux.pid);
  t.is((await child.run('--version')).stdout, after.supervisor.version);
  await child.run('done', 'across the upgrade');
  child.exit(0);
  t.like(await waiting, {exitCode: 0, sessions: [{result: {summary: 'across the upgrade'}}]});
  t.is((await older('status')).supervisor.pid, after.supervisor.pid);
});
