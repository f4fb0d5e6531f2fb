import {writeFileSync} from 'node:fs';
import path from 'node:path';
import {binary} from '../test/helpers/instance.js';
import {compare, heading, run, timed} from './measure.js';
import {rig} from './rig.js';

/** Every other verb, a few times each, in a small and in a large repository. */
export const verbs = async (t) => {
  heading('Other verbs');
  const clawd = await rig(t);
  const once = (words, name = words[0], rounds = 5) => compare(name, () => timed(() => clawd.cli(words)), rounds);
  const [id] = await clawd.fill(20);
  for (const words of [
    ['status'],
    ['show', id],
    ['logs', id],
    ['limits'],
    ['events'],
    ['usage'],
    ['inbox'],
    ['send', id, 'hello'],
    ['extend', id, '1m'],
    ['takeover', id],
    ['release', id],
    ['pause'],
    ['unpause'],
    ['reload'],
    ['guide'],
    ['--help'],
    ['completion', 'zsh'],
  ]) {
    await once(words);
  }
  await compare(
    'new, to the root running',
    clawd.toRunning(() => clawd.cli(['new'])),
    5,
  );
  await once(['close', id], 'close', 1);
  await compare(
    'resume',
    async () => {
      const time = await timed(() => clawd.cli(['resume', id]));
      await clawd.direct('close', {id});
      return time;
    },
    5,
  );
  await compare('mcp, to its first answer', () => timed(clawd.mcp), 5);

  for (const files of [20, 20_000]) {
    if (files > 20) await clawd.commitFiles(files);
    let session;
    const checkout = timed(
      async () => ({session} = await clawd.direct('dispatch', {agent: 'quiet', prompt: 'x', worktree: true})),
    );
    if (files > 20)
      await compare(
        'dispatch during a checkout of 20,000 files',
        clawd.toRunning(() => clawd.cli(['dispatch', 'x'])),
        5,
      );
    await compare(`a worktree of ${files} files`, () => checkout, 1);
    writeFileSync(path.join(session.cwd, `new${files}`), 'work\n');
    for (const verb of ['diff', 'close', 'merge']) await once([verb, session.id], `  ${verb}`, 1);
    await once(['clean'], '  clean', 1);
  }
  await once(['stop', '--yes'], 'stop, with 20 sessions', 1);
  await compare(
    'start',
    async () => {
      const time = await timed(() => clawd.cli(['start']));
      await run([binary, 'stop'], {env: clawd.env});
      return time;
    },
    5,
  );
};
