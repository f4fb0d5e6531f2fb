// What clawd adds to the real agents, against a scripted model. Run it as: node bench/agents.js [ROUNDS]
import {spawnSync} from 'node:child_process';
import {appendFileSync} from 'node:fs';
import {cpus} from 'node:os';
import path from 'node:path';
import {monitorEventLoopDelay} from 'node:perf_hooks';
import {setTimeout as sleep} from 'node:timers/promises';
import {Client} from '@modelcontextprotocol/sdk/client/index.js';
import {StdioClientTransport} from '@modelcontextprotocol/sdk/client/stdio.js';
import {execa} from 'execa';
import {builtInAgent} from '#src/agents/built-in';
import {ask} from '#src/client/ask';
import {installClients} from '../test/agents/helpers/clients.js';
import {write} from '../test/agents/helpers/homes.js';
import {hang, run} from '../test/agents/helpers/model.js';
import {loopbackOnly} from '../test/agents/helpers/network.js';
import {openTerminal} from '../test/agents/helpers/terminal.js';
import {userOfClawd} from '../test/agents/helpers/user.js';
import {binary} from '../test/helpers/instance.js';
import {cpuOf, quantile, timed} from './measure.js';

const [, script, given = '7', isolated] = process.argv;
if (!isolated) {
  await installClients();
  const [file, ...args] = loopbackOnly([process.execPath, script, given, 'isolated']);
  process.exit(spawnSync(file, args, {stdio: 'inherit'}).status ?? 1);
}

const rounds = Number(given);
const callsPerRound = 15;

const median = (values) => quantile(values, 0.5);
const ms = (values) => `${median(values).toFixed(median(values) < 100 ? 1 : 0)} ms`;

/** Gives `work` what the test helpers take from a test, and tidies up after it. */
const scoped = async (work) => {
  const teardowns = [];
  try {
    return await work({teardown: (step) => teardowns.unshift(step)});
  } finally {
    for (const step of teardowns) await step();
  }
};

const bare = {
  claude: ['claude', '--'],
  codex: ['codex', '--no-daemon', '-c', 'allow_login_shell=false'],
  gemini: ['gemini', '-i'],
  opencode: ['opencode', '--prompt'],
};

/** From the command to the model's first request, and from each request to the next across a call of `true`. */
const overhead = async (t, agent) => {
  const user = await userOfClawd(t, {claude: {permissions: {allow: ['Bash']}}});
  const rule = '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 1\n';
  write(path.join(user.home, '.gemini/policies/shell.toml'), rule);
  // Each call differs, or the clients take them for a loop.
  user.model.on('BENCH', ...Array.from({length: callsPerRound}, (_, index) => run(`true ${index}`)), hang);

  const measure = async (start) => {
    user.model.turns.length = 0;
    const began = performance.now();
    const started = await start();
    await user.results('BENCH', callsPerRound);
    const times = user.model.turns.map(({at}) => at);
    return {started, first: times[0] - began, calls: times.slice(1).map((at, index) => at - times[index])};
  };
  const without = () => scoped((inner) => measure(() => openTerminal(inner, user, [...bare[agent], 'BENCH'])));
  const within = async () => {
    const sample = await measure(() => user.ok('new', '--agent', agent, '--title', 'root', 'BENCH', {cwd: user.repo}));
    const {id} = sample.started.session;
    const pane = await user.paneOf(id);
    if (agent === 'opencode') await pane.press('Escape').then(() => pane.sees(/again to interrupt/));
    const interrupt = await timed(async () => {
      await pane.press('Escape');
      while ((await ask('show', {id}, {paths: user.paths})).session.activity !== 'idle') await sleep(5);
    });
    await user.ok('close', id);
    return {...sample, interrupt};
  };

  // The first launch of a client sets up its home.
  await without();
  await within();
  const [plain, supervised] = [[], []];
  for (let round = 0; round < rounds; round++) {
    plain.push(await without());
    supervised.push(await within());
  }
  const both = (pick) => `${ms(plain.flatMap(pick))} → ${ms(supervised.flatMap(pick))}`;
  const idle = ms(supervised.map(({interrupt}) => interrupt));
  console.log(`| ${agent} | ${both(({first}) => first)} | ${both(({calls}) => calls)} | ${idle} |`);
};

const mcpServer = async (t) => {
  const agents = {sleeper: {command: ['sh', '-c', 'exec sleep 600', '{briefFile}'], permissions: 'ask'}};
  const user = await userOfClawd(t, {clawd: {agents, limits: {rate: 10_000, dispatches: 10_000}}});
  const connect = async () => {
    const client = new Client({name: 'bench', version: '1'});
    await client.connect(
      new StdioClientTransport({command: process.execPath, args: [binary, 'mcp'], env: user.env, cwd: user.repo}),
    );
    return client;
  };
  const [starts, nodes, dispatches] = [[], [], []];
  for (let round = 0; round < rounds; round++) {
    nodes.push(await timed(() => execa(process.execPath, ['-e', '0'])));
    let client;
    starts.push(await timed(async () => (client = await connect())));
    await client.close();
  }
  const client = await connect();
  t.teardown(() => client.close());
  const call = async (name, args) => {
    const {content, isError} = await client.callTool({name, arguments: args});
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  for (let round = 0; round < rounds * 8; round++) {
    let id;
    dispatches.push(await timed(async () => (id = await call('dispatch', {agent: 'sleeper', prompt: 'Rest'}))));
    await call('close', {id});
  }
  console.log(`MCP server: ready in ${ms(starts)} (node -e 0: ${ms(nodes)}); a dispatch takes ${ms(dispatches)}`);
};

/** The supervisor's and tmux's share of a core while Codex, whose title has a spinner, is working. Linux only. */
const watching = async (t) => {
  const user = await userOfClawd(t);
  user.model.on('BENCH', hang);
  await user.open('codex', 'BENCH');
  await user.heard(/BENCH/);
  const {supervisor, tmux} = await user.ok('status');
  const used = () => [supervisor, tmux].map(({pid}) => cpuOf(pid));
  const before = used();
  const elapsed = await timed(() => sleep(10_000));
  const [own, server] = used().map((now, index) => `${((100 * (now - before[index])) / elapsed).toFixed(2)}%`);
  console.log(`Watching a working Codex: supervisor ${own} of a core, tmux ${server} (with drawing its screen)`);
};

const longTranscript = async (t) => {
  const transcript = path.join((await userOfClawd(t)).root, 'long.jsonl');
  const usage = {input_tokens: 100, output_tokens: 50};
  const filler = 'x'.repeat(2000);
  for (let id = 0; id < 50_000; id++) {
    const reply = {type: 'assistant', message: {id: `msg_${id}`, model: 'm', usage, content: filler}};
    appendFileSync(transcript, `${JSON.stringify(reply)}\n${JSON.stringify({type: 'user', content: filler})}\n`);
  }
  const read = builtInAgent('claude').usage(0);
  const delay = monitorEventLoopDelay({resolution: 1});
  const memory = process.memoryUsage.rss();
  delay.enable();
  const first = await timed(() => read([transcript]));
  delay.disable();
  const grown = ((process.memoryUsage.rss() - memory) / 2 ** 20).toFixed(0);
  const again = await timed(() => read([transcript]));
  console.log(
    `A 200 MB transcript of 50,000 replies: ${ms([first])} once, then ${ms([again])}; ` +
      `longest pause of the event loop ${ms([delay.max / 1e6])}; RSS +${grown} MB`,
  );
};

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Medians of ${rounds} interleaved rounds.\n`,
);
await scoped(longTranscript);
await scoped(mcpServer);
if (process.platform === 'linux') await scoped(watching);
console.log(
  '\n| Agent | Start, bare → under clawd | Tool call, bare → under clawd | Esc to `idle` |\n|---|---|---|---|',
);
for (const agent of Object.keys(bare)) await scoped((t) => overhead(t, agent));
