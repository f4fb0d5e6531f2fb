import {mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {execa} from 'execa';
import {resolvePaths} from '#src/config/paths';
import {which} from '#src/os/which';
import {puppetOf, puppetPath} from './puppet.js';
import {until} from './until.js';

export const binary = fileURLToPath(new URL('../../bin/clawd', import.meta.url));

const folderOf = (program) => path.dirname(which(program, process.env.PATH));

/** Node, tmux, git and the system's tools. A stand-in in `bin` hides any real agent beside them. */
export const toolPath = [
  ...new Set([folderOf('tmux'), path.dirname(process.execPath), folderOf('git'), '/usr/bin', '/bin']),
].join(':');

/**
 * A clawd of one test's own, with an environment built from nothing. It is stopped and removed afterwards.
 * Its default agent is the puppet. `options.home` names the state folder, and `options.env` adds variables.
 */
export const instance = async (t, settings = {}, options = {}) => {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'clawd-')));
  const [work, puppets, bin, user] = ['work', 'puppets', 'bin', 'user'].map((name) => path.join(folder, name));
  const home = path.join(folder, options.home ?? 'state');
  for (const each of [work, puppets, bin, user, home]) mkdirSync(each, {recursive: true});
  const env = {
    HOME: user,
    CLAWD_HOME: home,
    PATH: `${bin}:${toolPath}`,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    PUPPETS: puppets,
    ...options.env,
  };
  const paths = resolvePaths(env);

  /** Writes the settings file: an object over the usual test settings, or exact text. */
  const configure = (given) => {
    const whole = () => ({
      agent: 'puppet',
      notify: {desktop: false},
      ...given,
      limits: {minFreeMemory: '0', ...given.limits},
      agents: {puppet: {command: [puppetPath, '{brief}']}, ...given.agents},
    });
    writeFileSync(
      paths.settings,
      typeof given === 'string' || Buffer.isBuffer(given) ? given : JSON.stringify(whole()),
    );
  };

  /** `run(verb, …words)`, as the person. A last argument that is an object holds options for execa. */
  const run = (...args) => {
    const more = typeof args.at(-1) === 'object' ? args.pop() : {};
    const all = {cwd: work, extendEnv: false, reject: false, maxBuffer: 2 ** 28, ...more, env: {...env, ...more.env}};
    return execa(process.execPath, [binary, ...args], more.input === undefined ? {stdin: 'ignore', ...all} : all);
  };
  /** The same with --json: the parsed output, and `exitCode`. */
  const json = async (verb, ...args) => {
    const {stdout, stderr, exitCode} = await run(verb, '--json', ...args);
    if (!stdout) throw new Error(`clawd ${verb} printed nothing: ${stderr}`);
    return {...JSON.parse(stdout), exitCode};
  };
  const ok = async (...args) => {
    const reply = await json(...args);
    if (reply.error) throw new Error(`clawd ${args[0]}: ${reply.error.message}`);
    return reply;
  };
  const tmux = async (...args) =>
    (await execa('tmux', ['-N', '-u', '-S', paths.tmuxSocket, ...args], {env, extendEnv: false})).stdout;
  const show = async (id) => (await ok('show', id)).session;
  const puppet = (session) => puppetOf(puppets, session);

  t.teardown(async () => {
    await run('stop', '--yes');
    for (const each of [folder, paths.run]) rmSync(each, {recursive: true, force: true, maxRetries: 5});
  });
  mkdirSync(path.dirname(paths.settings), {recursive: true});
  configure(settings);
  if (options.start !== false) await ok('start');

  return {
    folder,
    home,
    work,
    bin,
    env,
    paths,
    configure,
    run,
    json,
    /** Like `json`, but a failure throws. */
    ok,
    tmux,
    show,
    puppet,
    ls: async (...args) => (await ok('ls', ...args)).sessions,
    events: async (type) => (await ok('events')).events.filter((event) => !type || event.type === type),
    /** A root that runs the puppet. */
    root: async (...args) => puppet((await ok('new', ...args)).session),
    /** Dispatches a plain command, and gives its session. */
    exec: async (command, ...args) => (await ok('dispatch', ...args, '--exec', '--', ...command)).session,
    /** Waits until a session fits `check`, and gives it. */
    when: (id, check) => until(async () => [await show(id)].find(check)),
    ended: (id) => until(async () => [await show(id)].find(({state}) => state === 'ended')),
    /** The pane of each window but the dashboard's, by its pid. */
    panes: async () =>
      new Map(
        (await tmux('list-panes', '-s', '-t', '=clawd:', '-f', '#{window_index}', '-F', '#{pane_pid} #{pane_id}'))
          .split('\n')
          .filter(Boolean)
          .map((line) => [Number(line.split(' ')[0]), line.split(' ')[1]]),
      ),
    /** Kills the owner, and waits for the next one. */
    killOwner: async () => {
      const {pid} = (await ok('status')).supervisor;
      process.kill(pid, 'SIGKILL');
      await until(async () => (await ok('status')).supervisor.pid !== pid);
    },
    read: (file) => readFileSync(path.resolve(work, file), 'utf8'),
  };
};
