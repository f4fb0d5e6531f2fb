import test from 'ava';
import {execa} from 'execa';
import {watchStartup} from '#src/agents/observe/startup';
import {until} from '../../helpers/until.js';

const linux = process.platform === 'linux' ? test : test.skip;

linux('a silent process counts as asking only once it has come to rest, and no longer once it speaks', async (t) => {
  const script = 'const end = Date.now() + 1500; while (Date.now() < end); console.log(end); process.stdin.resume()';
  const child = execa(process.execPath, ['-e', script], {reject: false});
  t.teardown(() => child.kill());
  const startedAt = Date.now();
  let spoke = false;
  const changes = [];
  const changed = () => changes.push({blocked: startup.blocked(), at: Date.now()});
  const startup = watchStartup({pid: child.pid, startedAt, patience: 500, started: () => spoke, changed});
  t.teardown(() => startup.stop());
  await until(startup.blocked);
  spoke = true;
  await until(() => changes.length === 2);
  child.stdin.end();
  t.like(changes, [{blocked: true}, {blocked: false}]);
  t.true(changes[0].at >= Number((await child).stdout));
});
