import {appendFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {puppetPath} from '../test/helpers/puppet.js';
import {asClaude} from '../test/helpers/stand-ins.js';
import {until} from '../test/helpers/until.js';
import {compare, figure, heading, memoryOf, timed} from './measure.js';
import {rig} from './rig.js';

const closeAll = (clawd, ids) => Promise.all(ids.map((id) => clawd.direct('close', {id})));

const largeTexts = async (clawd) => {
  const file = path.join(clawd.folder, 'text');
  for (const [name, size] of [
    ['100 KiB', 100 * 1024],
    ['1 MiB', 2 ** 20],
  ]) {
    writeFileSync(file, 'a task\n'.repeat(size / 8));
    await compare(
      `dispatch of a ${name} prompt`,
      clawd.toRunning(() => clawd.cli(['dispatch', '--file', file])),
      10,
    );
  }
  for (const [name, size] of [
    ['400 KiB', 400 * 1024],
    ['4 MiB', 4 * 2 ** 20],
  ]) {
    writeFileSync(file, 'results\n'.repeat(size / 8));
    await compare(
      `dispatch, done and wait with a ${name} result`,
      () => timed(() => clawd.cli(['dispatch', '--wait', '--exec', '--', 'clawd', 'done', '--file', file])),
      10,
    );
  }
};

const largeTranscript = async (clawd, dispatch) => {
  writeFileSync(path.join(clawd.bin, 'claude'), `#!/bin/sh\nexec '${puppetPath}'\n`, {mode: 0o755});
  const agent = asClaude(clawd, await clawd.root('--agent', 'claude'));
  const filler = `${JSON.stringify({type: 'user', message: {content: 'x'.repeat(20_000)}})}\n`;
  for (let index = 0; index < 10_000; index++) {
    appendFileSync(agent.transcript, filler);
    agent.bill(1);
  }
  agent.hook({});
  const reading = timed(() =>
    until(async () => (await clawd.direct('show', {id: agent.id})).session.usage?.input === 10_000),
  );
  await compare('dispatch while a 200 MB transcript is read', dispatch, 3);
  figure('  reading it, once', `${(await reading).toFixed(0)} ms`);
  figure("  the owner's memory afterwards", `${memoryOf(clawd.status.supervisor.pid).toFixed(0)} MB`);
  await closeAll(clawd, [agent.id]);
};

/** Ten times the usual size, and neighbours that misbehave. */
export const growth = async (t) => {
  heading('Growth');
  const clawd = await rig(t);
  const dispatch = clawd.toRunning(() => clawd.cli(['dispatch', 'a task']));
  const {tool} = await clawd.mcp();
  const both = async (name) => {
    await compare(`dispatch ${name}`, dispatch);
    await compare(
      '  over MCP',
      clawd.toRunning(() => tool('dispatch', {prompt: 'a task'})),
    );
  };
  await both('with nothing else going on');

  const quiet = await clawd.fill(199);
  await both('with 200 live sessions');
  await compare('  ls', () => timed(() => clawd.cli(['ls'])));
  await closeAll(clawd, quiet);

  const loud = await clawd.fill(20, 'loud');
  await both('while 20 sessions print at full speed');
  await closeAll(clawd, loud);

  const flooder = await clawd.exec([
    process.execPath,
    fileURLToPath(new URL('../test/helpers/flood.js', import.meta.url)),
    '1e9',
  ]);
  await both('while a session floods the socket');
  await closeAll(clawd, [flooder.id]);

  await largeTranscript(clawd, dispatch);
  await largeTexts(clawd);

  for (let batch = 0; batch < 100; batch++) {
    await Promise.all([1, 2, 3, 4].map(() => clawd.fill(25, 'brief')));
    await clawd.direct('wait', {});
  }
  await both('with 10,000 ended sessions');
  await compare('  ls', () => timed(() => clawd.cli(['ls'])));
  for (const words of [['ls', '--all'], ['usage'], ['limits'], ['events']])
    await compare(`  ${words.join(' ')}`, () => timed(() => clawd.cli(words)), 5);
  await compare('  kill -9 of the owner, to its next answer', () => timed(clawd.killOwner), 5);
};
