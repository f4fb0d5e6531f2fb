// Run in a terminal by screen.test.js.
import {setImmediate as turn} from 'node:timers/promises';
import {withDefaults} from '#src/config/schema';
import {showDashboard} from '../../dist/dashboard.mjs';

const mode = process.argv[2];
const meter = {used: 0, limit: 20};
const {limits, keys} = withDefaults({});
const common = {
  agent: 'a',
  parent: null,
  cwd: '/',
  state: 'running',
  activity: 'working',
  usage: null,
  claims: [],
  handedTo: null,
};
let sessions = Array.from({length: 100}, (_, index) => ({
  ...common,
  id: `s${index}`,
  title: `task ${index}`,
  startedAt: new Date().toISOString(),
}));
let [report, faults, clears, changed] = ['', 0, 0, () => {}];
// Only the detail reads a session's claims.
if (mode === 'faulty') Object.defineProperty(sessions[1], 'claims', {get: () => JSON.parse('{')});

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (text, ...rest) => {
  if (/\u001B\[[0-3]?J|\u001B\[2K|\u001Bc/.test(text)) clears++;
  return write(text, ...rest);
};

showDashboard({
  overview: () => ({
    sessions,
    events: [],
    limits,
    paused: false,
    strays: [],
    meters: {slots: meter, rate: meter, roots: meter},
  }),
  subscribe: (listener) => (changed = listener),
  viewer: () => ({cwd: '/', home: '/', agents: [], shell: 'sh', colour: true, keys}),
  screen: () => Promise.resolve(`faults ${faults} ${report}`),
  fault: () => faults++,
});

const heapAfter = async (from, to) => {
  for (let update = from; update < to; update++) {
    sessions = sessions.with(update % 7, {...sessions[update % 7], plan: `plan ${update} 整理`});
    changed();
    // An empty read makes it draw at once, where it would let updates share a frame.
    process.stdin.emit('data', '');
    await turn();
  }
  globalThis.gc();
  return process.memoryUsage().heapUsed;
};

if (mode === 'updates') {
  const settled = await heapAfter(0, 2000);
  report = `grew ${Math.round(((await heapAfter(2000, 20_000)) - settled) / 1024)} kB, cleared ${clears}`;
}
