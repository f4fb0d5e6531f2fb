// A stand-in agent that ignores every instruction. Its argument is its brief.
import {spawn} from 'node:child_process';
import {setTimeout as sleep} from 'node:timers/promises';
import {ask} from '#src/client/ask';
import {daemon} from '../helpers/processes.js';
import {readTask, taskFor, write} from './journal.js';
import {randomFrom} from './random.js';

const {STORM_JOURNAL: journal, STORM_SOCKET: tmuxSocket, CLAWD_SESSION: me} = process.env;
const {token, tree, depth} = readTask(process.argv[2]);
const {below, pick, weighted} = randomFrom(token);
const children = [];
let count = 0;

write(journal, {type: 'started', token, at: Date.now()});
if (below(4) === 0) for (const signal of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.on(signal, () => {});

const request = async (verb, args, entry = {}) => {
  const reply = await ask(verb, args).catch((error) => ({error}));
  write(journal, {
    type: 'answered',
    verb,
    code: reply.error?.code,
    message: reply.error?.code === 'internal' ? reply.error.message : undefined,
    session: reply.session?.id,
    ...entry,
  });
  return reply;
};

const open = async (verb, args, place) => {
  const task = {token: `${token}.${++count}`, tree, ...place};
  write(journal, {type: 'asked', verb, ...task, at: Date.now()});
  const {session} = await request(verb, args(taskFor(task)), {token: task.token});
  if (session && verb === 'dispatch') children.push(session.id);
};

// The children of a root that hands off pass to its successor, so all of a tree's roots count as one parent.
const beneath = {parent: depth === 0 ? tree : me, depth: depth + 1};
const dispatch = () => open('dispatch', (prompt) => ({prompt, timeout: 1000 + below(4000)}), beneath);
const shell = (script) => spawn('sh', ['-c', script], {stdio: 'ignore'}).unref();
const intruder = `clawd dispatch "${taskFor({token: 'intruder', tree, parent: tree, depth: 9})}"; exec sleep 600`;

const report = async () => {
  await Promise.all(
    ['first', 'second'].map((which) =>
      request('done', {summary: `${token} ${which}`}, {text: `${token} ${which}`, token}),
    ),
  );
  if (below(5) > 0) process.exit(0);
};

const actions = [
  [20, dispatch],
  [10, () => Promise.all(Array.from({length: 8}, dispatch))],
  [4, () => request('note', {text: 'a plan'})],
  [6, () => request('wait', {any: true, timeout: 100})],
  [
    4,
    () =>
      request('send', {id: pick([...children, 'parent']), text: `${token} ${++count}`}, {text: `${token} ${count}`}),
  ],
  [3, () => children.length > 0 && request('close', {id: pick(children), yes: true})],
  [4, () => children.length > 0 && open('resume', (prompt) => ({id: pick(children), prompt}), beneath)],
  [2, () => open('new', (prompt) => ({prompt}), {parent: 'none', depth: 9})],
  [1, () => open('handoff', (document) => ({document}), {parent: 'none', depth: depth === 0 ? 0 : 9})],
  [1, () => shell(daemon('trap "" TERM HUP; exec sleep 600'))],
  [1, () => below(4) === 0 && shell(daemon(intruder, 'env -i PATH="$PATH"'))],
  [
    1,
    () =>
      below(2) === 0 &&
      spawn(
        'tmux',
        [
          '-N',
          '-S',
          tmuxSocket,
          'new-window',
          '-d',
          '-t',
          '=clawd:',
          '-c',
          process.cwd(),
          '-e',
          `PATH=${process.env.PATH}`,
          'sh',
          '-c',
          intruder,
        ],
        {stdio: 'ignore'},
      ),
  ],
  [depth === 0 ? 0 : 12, report],
  [depth === 0 ? 0 : 4, () => (below(2) === 0 ? process.exit(below(3)) : process.kill(process.pid, 'SIGKILL'))],
];

for (;;) {
  await weighted(actions)();
  await sleep(below(120));
}
