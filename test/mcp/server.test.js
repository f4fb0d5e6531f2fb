import {readFileSync} from 'node:fs';
import path from 'node:path';
import {Client} from '@modelcontextprotocol/sdk/client/index.js';
import {StdioClientTransport} from '@modelcontextprotocol/sdk/client/stdio.js';
import test from 'ava';
import {execa} from 'execa';
import {binary, instance} from '../helpers/instance.js';
import {puppetPath} from '../helpers/puppet.js';
import {until} from '../helpers/until.js';

// An agent outside clawd may dispatch only what does nothing unasked.
const settings = {agents: {puppet: {command: [puppetPath, '{brief}'], permissions: 'ask'}}};

/** This process is the agent. */
const connect = async (t, clawd, env = {}) => {
  const client = new Client({name: 'test', version: '1'});
  const server = {command: process.execPath, args: [binary, 'mcp'], env: {...clawd.env, ...env}, cwd: clawd.work};
  await client.connect(new StdioClientTransport(server));
  t.teardown(() => client.close());
  const call = async (name, args = {}, {_meta, ...options} = {}) => {
    const {content, isError} = await client.callTool({name, arguments: args, _meta}, undefined, options);
    return {text: content[0].text, isError};
  };
  const dispatch = async (args, options) => {
    const {text} = await call('dispatch', {prompt: 'A task', ...args}, options);
    return clawd.puppet(await clawd.show(text));
  };
  return {client, call, dispatch};
};

const greeting = {protocolVersion: '2025-06-18', capabilities: {}, clientInfo: {name: 'test', version: '1'}};

const conversation = (name, args) =>
  [
    {id: 1, method: 'initialize', params: greeting},
    {id: 2, method: 'tools/call', params: {name, arguments: args}},
  ]
    .map((message) => `${JSON.stringify({jsonrpc: '2.0', ...message})}\n`)
    .join('');

/** Calls a tool from inside a session, through a server with an emptied environment, as Codex starts it. */
const callFrom = async (session, name, args) => {
  const input = `cat <<'END'\n${conversation(name, args)}END\nuntil grep -q '"id":2' out.$$; do sleep 0.05; done`;
  const {stdout} = await session.sh(
    `: >out.$$; { ${input}; } | env -i "$(command -v clawd)" mcp >>out.$$; tail -n 1 out.$$`,
  );
  const {content, isError} = JSON.parse(stdout).result;
  return {text: content[0].text, isError};
};

test('the tools are listed with no supervisor, and none takes a file or a command', async (t) => {
  const {client, call} = await connect(t, await instance(t, {}, {start: false}));
  const {tools} = await client.listTools();
  const names = 'close diff dispatch done handoff list merge note resume send show wait whoami';
  t.is(
    tools
      .map(({name}) => name)
      .sort()
      .join(' '),
    names,
  );
  const taken = tools.flatMap(({inputSchema}) => Object.keys(inputSchema.properties));
  t.deepEqual(
    ['prompt', 'summary', 'exec', 'file', 'under'].map((name) => taken.includes(name)),
    [true, true, false, false, false],
  );
  const {text, isError} = await call('list');
  t.true(isError);
  t.regex(text, /not running.*\[unreachable\]/);
});

test('an outside agent dispatches, and gets the result as it was written', async (t) => {
  const clawd = await instance(t, settings);
  const {call, dispatch} = await connect(t, clawd);
  const child = await dispatch({title: 'kid', timeout: '1h', model: null, base: '', claim: []});
  const summary = '整理 🚀\r\n\t"quoted" \\ \u001B[31m';
  const waited = call('wait');
  await child.run('done', summary);
  t.true((await waited).text.includes(summary));
  t.like(await clawd.ls('--all'), [{outside: true}, {title: 'kid', outcome: 'succeeded', unread: false}]);
});

test('a refusal is a tool error that says what to do', async (t) => {
  const {call, dispatch} = await connect(t, await instance(t, {...settings, limits: {children: 1}}));
  await dispatch({title: 'first'});
  const {text, isError} = await call('dispatch', {prompt: 'Another'});
  t.true(isError);
  t.regex(text, /first.*\[parent_full, retry after 60 s\]/s);
});

test('a wrong call names its fault, and starts nothing', async (t) => {
  const clawd = await instance(t, settings);
  const {call} = await connect(t, clawd);
  const wrong = [
    ['dispatch', {exec: ['touch', 'ran']}, /no argument "exec"/],
    ['dispatch', {file: '/etc/hostname'}, /no argument "file"/],
    ['dispatch', {promt: 'x'}, /Did you mean prompt/],
    ['dispatch', {prompt: 'x', timeout: 30}, /Add a unit/],
    ['dispatch', {prompt: 7}, /must be text/],
    ['dispatch', {prompt: 'x'.repeat(2 ** 20 + 1)}, /too_large/],
    ['dispatch', {prompt: 'x', cwd: '/'}, /not_allowed/],
    ['note', {}, /is missing/],
    ['stop', {yes: true}, /no tool "stop"/],
  ];
  for (const [name, args, pattern] of wrong) {
    const {text, isError} = await call(name, args);
    t.true(isError);
    t.regex(text, pattern);
  }
  t.deepEqual(await clawd.ls('--all'), []);
});

test("`wait` returns before the client's timeout, however long it was asked to take", async (t) => {
  const {call, dispatch} = await connect(t, await instance(t, settings), {CLAWD_TOOL_TIMEOUT: '200ms'});
  await dispatch();
  for (const args of [{}, {timeout: '1h'}]) {
    const {text, isError} = await call('wait', args);
    t.false(isError);
    t.regex(text, /Wait again/);
  }
});

test('a cancelled `wait` leaves the result for the next', async (t) => {
  const clawd = await instance(t, settings);
  const {call, dispatch} = await connect(t, clawd);
  const child = await dispatch();
  const cancel = new AbortController();
  const waited = call('wait', {}, {signal: cancel.signal});
  await call('list');
  cancel.abort();
  await t.throwsAsync(waited);
  await child.run('done', 'Kept');
  await clawd.ended(child.id);
  t.regex((await call('wait')).text, /Kept/);
});

test('two conversations in one client are two roots, and a subagent shares its root', async (t) => {
  const {dispatch} = await connect(t, await instance(t, settings));
  const parentFor = async (sessionId, threadId) => (await dispatch({}, {_meta: {sessionId, threadId}})).parent;
  const first = await parentFor('one', 'one');
  t.is(await parentFor('one', 'helper'), first);
  t.not(await parentFor('two', 'two'), first);
});

test("inside a session it has that session's lineage, and a child gets the session's whole environment", async (t) => {
  const clawd = await instance(t, settings);
  const root = await clawd.root({env: {ONLY_THE_ROOT: 'has this'}});
  const child = await clawd.puppet(await clawd.show((await callFrom(root, 'dispatch', {prompt: 'A task'})).text));
  t.is(child.parent, root.id);
  t.is((await child.sh('echo "$ONLY_THE_ROOT"')).stdout, 'has this');
  t.regex((await callFrom(child, 'dispatch', {prompt: 'Deeper'})).text, /\[depth_exceeded\]/);
});

test('a result of the largest size arrives whole', async (t) => {
  const clawd = await instance(t, settings);
  const child = await clawd.puppet((await clawd.ok('dispatch', 'A task')).session);
  const summary = '\u0001'.repeat(4 * 2 ** 20);
  await callFrom(child, 'done', {summary}).catch(() => {});
  t.true((await clawd.ended(child.id)).result.summary === summary);
});

test('the server gets past garbage, and ends with its input even during a `wait`', async (t) => {
  const clawd = await instance(t, settings);
  const {id} = await clawd.exec(['sleep', '600']);
  const output = path.join(clawd.work, 'output');
  const server = execa(process.execPath, [binary, 'mcp'], {env: clawd.env, extendEnv: false, stdout: {file: output}});
  server.stdin.write(`not JSON\n${conversation('wait', {ids: [id]})}`);
  await until(() => readFileSync(output, 'utf8').includes('"id":1'));
  server.stdin.end();
  t.is((await server).exitCode, 0);
});
