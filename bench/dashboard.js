// The dashboard, timed from outside: keys go in and output comes back through a terminal of the benchmark's own.
import {execFileSync, spawn} from 'node:child_process';
import {once} from 'node:events';
import {constants, openSync, writeFileSync} from 'node:fs';
import {Socket} from 'node:net';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {ask} from '#src/client/ask';
import {shellQuote} from '#src/model/text';
import {quote} from '#src/tmux/quote';
import {binary, instance} from '../test/helpers/instance.js';
import {withTeardown} from '../test/helpers/teardown.js';
import {cpuOf, figure, heading, memoryOf, report} from './measure.js';

const node = shellQuote(process.execPath);
const limits = {children: 200, total: 400, rate: 10_000, dispatches: 10_000};

const withClawd = (settings, work) => withTeardown(async (t) => work(await inTerminal(t, settings)));

const inTerminal = async (t, settings) => {
  const clawd = await instance(t, {limits, ...settings}, {start: false});
  const args = ['-u', '-S', path.join(clawd.folder, 'terminal'), '-f', '/dev/null', '-C', 'new-session', '/bin/sh'];
  const tmux = spawn('tmux', args, {env: clawd.env, cwd: clawd.work, stdio: ['pipe', 'pipe', 'ignore']});
  const send = (command) => tmux.stdin.write(`${command}\n`);
  let output = '';
  let listener = () => {};
  tmux.stdout.setEncoding('utf8').on('data', (chunk) => {
    output = output.slice(-100_000) + chunk;
    listener();
  });
  const type = (text) => send(`send-keys -l -- ${quote(text)}`);
  /** The milliseconds from typing `text` until the terminal is sent `wanted`. */
  const time = (text, wanted) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`The terminal never showed ${wanted}.`)), 20_000);
      const began = performance.now();
      output = '';
      listener = () => {
        if (!output.includes(wanted)) return;
        clearTimeout(timer);
        resolve(performance.now() - began);
      };
      type(text);
    });
  const terminal = {
    type,
    time,
    resize: (columns, rows) => send(`refresh-client -C ${columns}x${rows}`),
    open: () => time(`${node} ${shellQuote(binary)}; echo "left"over\r`, 'slots'),
    leave: () => time('q', 'leftover'),
    bareNode: () => time(`${node} -e 0; echo "all"done\r`, 'alldone'),
  };
  const request = (verb, given) => ask(verb, given, {paths: clawd.paths, env: clawd.env, cwd: clawd.work});
  const fill = async (count, script = 'seq 30; exec cat') => {
    await clawd.ok('start');
    const ids = [];
    for (let index = 0; index < count; index++) {
      const exec = ['sh', '-c', script, `screen-${index}-`];
      ids.push(
        (await request(index === 0 ? 'new' : 'dispatch', {title: `task ${index}`, exec, under: ids[0]})).session.id,
      );
    }
    return ids;
  };
  t.teardown(() => send('kill-server'));
  terminal.resize(120, 40);
  await terminal.bareNode();
  return {clawd, terminal, request, fill};
};

const repeat = async (count, measure) => {
  const samples = [];
  for (let round = 0; round < count; round++) samples.push(await measure(round));
  return samples;
};

const start = () =>
  withClawd({}, async ({clawd, terminal, fill}) => {
    const visits = async (name, before) => {
      const baseline = [];
      const samples = await repeat(15, async () => {
        await before();
        await sleep(100);
        baseline.push(await terminal.bareNode());
        const took = await terminal.open();
        await terminal.leave();
        return took;
      });
      return {name, unit: 'ms', samples, baseline};
    };
    const cold = await visits('dashboard shown, cold', () => clawd.run('stop', '--yes'));
    const first = await visits('dashboard shown, first look at a running supervisor', async () => {
      await clawd.run('stop', '--yes');
      await clawd.ok('start');
    });
    await fill(20);
    return [cold, first, await visits('dashboard shown, warm, 20 sessions', () => {})];
  });

const keys = () =>
  withClawd({}, async ({terminal, fill}) => {
    const ids = await fill(200);
    await terminal.open();
    const figures = [];
    for (const [columns, rows] of [
      [120, 40],
      [250, 70],
    ]) {
      terminal.resize(columns, rows);
      terminal.type('g');
      await sleep(500);
      // The detail's corner names the selected session.
      const samples = await repeat(150, (round) => sleep(20).then(() => terminal.time('j', ids[round + 1])));
      figures.push({name: `a key to its effect, 200 sessions, ${columns}×${rows}`, unit: 'ms', samples});
    }
    return figures;
  });

const dispatch = () =>
  withClawd(
    {agent: 'quick', agents: {quick: {command: ['sh', '-c', 'echo >"$PUPPETS/started"; exec cat', '{briefFile}']}}},
    async ({clawd, terminal, fill}) => {
      const fifo = path.join(clawd.env.PUPPETS, 'started');
      writeFileSync(path.join(clawd.work, 'file'), 'text\n');
      const setUp =
        'mkfifo "$0" && git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first';
      execFileSync('sh', ['-c', setUp, fifo], {cwd: clawd.work, env: clawd.env});
      const started = new Socket({fd: openSync(fifo, constants.O_RDWR | constants.O_NONBLOCK), writable: false});
      await fill(1);
      await terminal.open();
      const from = (form) =>
        repeat(25, async () => {
          await terminal.time(form, 'Worktree');
          await sleep(200);
          const began = performance.now();
          const running = once(started, 'data').then(() => performance.now() - began);
          await terminal.time('\r', 'Started');
          return running;
        });
      const figures = [
        {name: 'dispatch from the dashboard', unit: 'ms', samples: await from('dwork')},
        {name: 'dispatch from the dashboard, with a worktree', unit: 'ms', samples: await from('dwork\t\t\ty')},
      ];
      started.destroy();
      return figures;
    },
  );

const idle = () =>
  withClawd({}, async ({clawd, terminal, fill}) => {
    await fill(20);
    await terminal.open();
    const {supervisor, tmux} = await clawd.ok('status');
    const clients = (await clawd.tmux('list-clients', '-F', '#{client_pid}')).split('\n');
    const used = () => [supervisor.pid, tmux.pid, ...clients].reduce((sum, pid) => sum + cpuOf(pid), 0);
    // V8 tidies its heap once, some seconds after a burst of work.
    await sleep(20_000);
    const [before, began] = [used(), performance.now()];
    await sleep(30_000);
    return [
      {
        name: 'idle CPU, watched, 20 sessions, owner and tmux',
        unit: '%',
        samples: [(100 * (used() - before)) / (performance.now() - began)],
      },
      {name: "the owner's memory, watched, 20 sessions", unit: 'MB', samples: [memoryOf(supervisor.pid)]},
    ];
  });

const memory = () =>
  withClawd({}, async ({clawd, terminal, fill}) => {
    const ids = await fill(20, 'while :; do echo "$0 $(date)"; sleep 1; done');
    await terminal.open();
    const {pid} = (await clawd.ok('status')).supervisor;
    const figures = [];
    for (let update = 1; update <= 20_000; update++) {
      await terminal.time(update % 2 ? 'j' : 'k', ids[update % 2]);
      if ([2000, 10_000, 20_000].includes(update))
        figures.push({name: `the owner's memory after ${update} frames`, unit: 'MB', samples: [memoryOf(pid)]});
    }
    return figures;
  });

export const dashboard = async () => {
  heading('The dashboard');
  for (const part of [start, keys, dispatch, idle, memory]) {
    for (const {name, unit, samples, baseline} of await part()) {
      if (unit === 'ms') report(name, samples, baseline);
      else figure(name, `${samples[0].toFixed(unit === '%' ? 3 : 0)} ${unit}`);
    }
  }
};
