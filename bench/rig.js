import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdirSync, openSync, writeFileSync} from 'node:fs';
import {Socket} from 'node:net';
import path from 'node:path';
import {createInterface} from 'node:readline';
import {ask} from '#src/client/ask';
import {binary, instance} from '../test/helpers/instance.js';
import {run, timed} from './measure.js';

const connectMcp = async (t, options) => {
  const server = spawn(binary, ['mcp'], {...options, stdio: ['pipe', 'pipe', 'inherit']});
  t.teardown(() => server.stdin.end());
  const lines = createInterface({input: server.stdout});
  const call = async (method, params) => {
    server.stdin.write(`${JSON.stringify({jsonrpc: '2.0', id: 1, method, params})}\n`);
    return JSON.parse((await once(lines, 'line'))[0]).result;
  };
  await call('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: {name: 'bench', version: '1'},
  });
  const tool = async (name, args) => {
    const {isError, content} = await call('tools/call', {name, arguments: args});
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  return {pid: server.pid, tool};
};

/** A clawd in a small repository, with limits out of the way and an agent that says when it has started. */
export const rig = async (t, limits = {}) => {
  const clawd = await instance(t, {}, {start: false});
  const options = {env: clawd.env, cwd: clawd.work};
  const fifo = path.join(clawd.folder, 'started');
  await run(['mkfifo', fifo], options);
  const starts = new Socket({fd: openSync(fifo, 'r+'), writable: false});
  t.teardown(() => starts.destroy());

  const agent = (script) => ({command: ['sh', '-c', script, fifo], permissions: 'ask'});
  clawd.configure({
    agent: 'prompt',
    agents: {
      prompt: agent('echo >"$0"; exec sleep 3600'),
      quiet: agent('exec sleep 3600'),
      brief: agent('true'),
      loud: agent('exec yes "a line of output"'),
    },
    limits: {children: 200, total: 400, rate: 100_000, dispatches: 1e6, ...limits},
    history: {keep: 1e6},
  });
  const git = (...args) => run(['git', ...args], options);
  writeFileSync(path.join(clawd.env.HOME, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n');
  const commitFiles = async (count) => {
    for (let index = 0; index < count; index++) {
      const folder = path.join(clawd.work, `folder${Math.floor(index / 100)}`);
      mkdirSync(folder, {recursive: true});
      writeFileSync(path.join(folder, `file${index}`), `line ${index}\n`.repeat(50));
    }
    await git('add', '.');
    await git('commit', '-qm', `${count} files`);
  };
  await git('init', '-q');
  await commitFiles(20);
  const status = await clawd.ok('start');

  const cli = (args, more) => run([binary, ...args], {...options, ...more});
  // For setting a scene quickly. Nothing that is timed goes this way.
  const direct = (verb, args) => ask(verb, args, {paths: clawd.paths, ...options});
  return {
    ...clawd,
    status,
    cli,
    direct,
    commitFiles,
    nextStart: () => once(starts, 'data'),
    fifo,
    mcp: () => connectMcp(t, options),
    fill: async (count, name = 'quiet') => {
      const ids = [];
      while (ids.length < count) ids.push((await direct('dispatch', {agent: name, prompt: 'a task'})).session.id);
      return ids;
    },
    /** A sample of the time from `dispatch`, which gives the id, until the child runs. The child is closed again. */
    toRunning: (dispatch) => async () => {
      let id;
      const time = await timed(() => {
        const started = once(starts, 'data');
        id = dispatch();
        return Promise.race([started, id.then(() => started)]);
      });
      await direct('close', {id: (await id).split('\n')[0]});
      return time;
    },
  };
};
