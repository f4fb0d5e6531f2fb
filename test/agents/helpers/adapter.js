import {appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {until} from './terminal.js';

/** A launch in scratch folders, with no client. */
export const specFor = (t, fields = {}) => {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'clawd-')));
  t.teardown(() => rmSync(root, {recursive: true, force: true}));
  const [cwd, home, folder] = ['repo', 'home', "it's state/sessions/abc"].map((name) => path.join(root, name));
  for (const name of [cwd, home, folder]) mkdirSync(name, {recursive: true});
  return {
    id: 'abc',
    title: 'A title',
    cwd,
    folder,
    launcher: path.join(root, 'clawd'),
    brief: 'Task: something',
    briefFile: path.join(folder, 'brief.md'),
    instructions: null,
    model: null,
    permissions: null,
    resume: null,
    subagentLimit: 10,
    ...fields,
    env: {HOME: home, ...fields.env},
  };
};

export const appendLines = (file, ...records) => {
  mkdirSync(path.dirname(file), {recursive: true});
  appendFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
};

/** Watches a process that does not exist. `state` is the sum of the signals so far. */
export const watching = (t, agent, spec, fields = {}) => {
  const state = {};
  const report = (signal) => Object.assign(state, signal);
  const watcher = agent.watch({
    ...spec,
    pid: 2 ** 30,
    startedAt: Date.now() - 1000,
    conversation: null,
    report,
    ...fields,
  });
  t.teardown(() => watcher.close());
  const becomes = async (expected) => {
    const fits = () => Object.entries(expected).every(([name, value]) => state[name] === value);
    await until(fits, () => JSON.stringify({state, expected}));
    t.like(state, expected);
  };
  return {watcher, state, becomes};
};
