import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {readdirSync, readFileSync} from 'node:fs';

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const timed = async (work) => {
  const began = performance.now();
  await work();
  return performance.now() - began;
};

/** Runs a program to its end, with its output read as a caller would. It fails on an unexpected exit status. */
export const run = async ([program, ...args], {env, cwd, input, status = 0}) => {
  const child = spawn(program, args, {env, cwd, stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe']});
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk));
  child.stdin?.end(input);
  const [code] = await once(child, 'close');
  const text = Buffer.concat(output).toString();
  if (code !== status) throw new Error(`${args.join(' ')} exited with ${code}: ${text.slice(0, 500)}`);
  return text.trim();
};

const row = (name, ...cells) => console.log(name.padEnd(58) + cells.map((cell) => cell.padStart(11)).join(''));

export const heading = (title) => row(`\n${title}`.padEnd(59), 'median', '95th', 'node -e 0', 'ratio');

export const figure = (name, value) => row(name, value);

/** Prints times in milliseconds, and their ratio to those of a bare Node where there are any. */
export const report = (name, samples, bare = []) => {
  const [median, floor] = [quantile(samples, 0.5), quantile(bare, 0.5)];
  const times = [median, quantile(samples, 0.95), floor].map((time) => (time ? `${time.toFixed(1)} ms` : ''));
  row(name, ...times, floor ? `${(median / floor).toFixed(2)}×` : '');
};

/** Takes `sample`, which gives milliseconds, in turn with a bare Node, and prints both. */
export const compare = async (name, sample, rounds = Number(process.env.ROUNDS ?? 40)) => {
  const [ours, bare] = [[], []];
  // The first rounds warm the caches.
  for (let round = rounds > 5 ? -3 : 0; round < rounds; round++) {
    const pair = [await timed(() => run([process.execPath, '-e', '0'], {env: {}})), await sample()];
    if (round >= 0) for (const [index, list] of [bare, ours].entries()) list.push(pair[index]);
  }
  report(name, ours, bare);
};

/** Milliseconds of processor time, over all of a process's threads. */
export const cpuOf = (pid) =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, task) => sum + Number(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8').split(' ')[0]) / 1e6,
    0,
  );

/** In MB: `Rss`, or `Pss`, which divides shared pages among their users. */
export const memoryOf = (pid, kind = 'Rss') =>
  Number(new RegExp(`^${kind}: +(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
