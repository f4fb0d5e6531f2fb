import {fileURLToPath} from 'node:url';
import {compare, heading, timed} from './measure.js';
import {rig} from './rig.js';

/** The calls that agents make in loops. */
export const calls = async (t) => {
  heading('Calls');
  const clawd = await rig(t);
  const {cli, toRunning} = clawd;
  const {tool} = await clawd.mcp();
  await compare(
    'dispatch, to the child running',
    toRunning(() => cli(['dispatch', 'a task'])),
  );
  await compare(
    '  with a worktree',
    toRunning(() => cli(['dispatch', '--worktree', 'a task'])),
  );
  await compare(
    'dispatch over MCP, to the child running',
    toRunning(() => tool('dispatch', {prompt: 'a task'})),
  );
  await compare(
    '  with a worktree',
    toRunning(() => tool('dispatch', {prompt: 'a task', worktree: true})),
  );

  await compare('a plain command exits, to wait returning', async () => {
    const started = clawd.nextStart();
    const {id, pid} = await clawd.exec(['sh', '-c', 'trap "exit 0" USR1; echo >"$0"; sleep 60 & wait', clawd.fifo]);
    await started;
    const waiting = clawd.run('wait', id);
    // By the time that two later calls have come and gone, it is waiting.
    for (const verb of ['status', 'status']) await cli([verb]);
    return timed(() => process.kill(pid, 'SIGUSR1') && waiting);
  });

  const child = await clawd.puppet((await clawd.ok('dispatch', '--agent', 'puppet', 'a task')).session);
  const inside = fileURLToPath(new URL('inside.js', import.meta.url));
  for (const words of ['"a refusal" 77 dispatch more', 'note 0 note "a plan"', 'whoami 0 whoami']) {
    console.log((await child.sh(`ROUNDS=${process.env.ROUNDS ?? 40} node '${inside}' ${words} 2>&1`)).stdout);
  }
  await clawd.fill(20 - (await clawd.ls()).length);
  await compare('ls of 20', () => timed(() => cli(['ls'])));
  await compare('list of 20 over MCP', () => timed(() => tool('list', {})));
};
