import {existsSync, rmSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {watchFile} from '#src/agents/observe/folders';
import {specFor} from '../helpers/adapter.js';
import {write} from '../helpers/homes.js';
import {until} from '../../helpers/until.js';

test('a file is followed from before its folders exist, and after they are removed', async (t) => {
  const top = path.join(specFor(t).folder, 'a');
  const file = path.join(top, 'b', 'file');
  let present;
  t.teardown(watchFile(file, () => (present = existsSync(file))));
  for (let round = 0; round < 3; round++) {
    write(file, 'text');
    t.true(await until(() => present === true));
    rmSync(top, {recursive: true});
    t.true(await until(() => present === false));
  }
});
