import {execFile} from 'node:child_process';
import path from 'node:path';
import {ClawdError} from '../model/errors.js';
import type {Environment} from '../model/session.js';
import {oneLine} from '../model/text.js';
import type {Checkout} from './locate.js';

export type RunOptions = {
  input?: string;
  env?: Environment;
  /** Output is cut after this many bytes, and else given exactly. Without it, too much output is an error. */
  cutAt?: number;
};

export type Ran = {ok: boolean; exitCode: number | null; stdout: string; stderr: string};

export type Git = {
  /** The output of a command that must succeed. */
  (args: string[], options?: RunOptions): Promise<string>;
  /** For a command whose failure is an answer. */
  attempt: (args: string[], options?: RunOptions) => Promise<Ran>;
  /** The same, with more variables and settings for every command. */
  with: (env: Environment, settings?: Settings) => Git;
};

export type Settings = Array<[key: string, value: string]>;

// Hooks and a file monitor are often scripts in the working tree, which an agent can rewrite.
const nothingRuns: Settings = [
  ['core.hooksPath', '/dev/null'],
  ['core.fsmonitor', 'false'],
  ['submodule.recurse', 'false'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
];

const keptGitVariables = /^GIT_(AUTHOR_(NAME|EMAIL)|COMMITTER_(NAME|EMAIL)|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH)$/;

const baseEnvironment = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_') || keptGitVariables.test(name)),
  ),
  // A relative entry would find programs in the working tree.
  PATH: (process.env.PATH ?? '/usr/bin:/bin')
    .split(path.delimiter)
    .filter((entry) => path.isAbsolute(entry))
    .join(path.delimiter),
  LC_ALL: 'C',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
});

/** Git's own words for a failure, and for a lock the next step too. */
export const gitFailure = (doing: string, {stderr}: Ran): ClawdError => {
  const lock = /Unable to create '(.+\.lock)': File exists/.exec(stderr)?.[1];
  const cause = lock
    ? `another git process holds ${lock}. Try again when it has finished, or delete that file if none is running.`
    : oneLine(stderr.replaceAll(/^hint:.*$|^(fatal|error): /gm, ''), 600);
  return new ClawdError('git_failed', `${doing} failed: ${cause}`);
};

const mostOutput = 64e6;

// Not execa: for commands this short it nearly doubles the supervisor's work, and loading it costs megabytes.
const spawnGit = (args: string[], env: NodeJS.ProcessEnv, {input, cutAt}: RunOptions): Promise<Ran> =>
  new Promise((resolve, reject) => {
    const child = execFile('git', args, {cwd: '/', env, maxBuffer: cutAt ?? mostOutput}, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') return reject(new ClawdError('git_failed', 'git is not on the PATH. Install git.'));
      const wasCut = cutAt !== undefined && error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER';
      const text = cutAt === undefined ? stdout.replace(/\n$/, '') : stdout;
      resolve({ok: !error || wasCut, exitCode: child.exitCode, stdout: text, stderr: stderr || (error?.message ?? '')});
    });
    // Git may exit without reading.
    child.stdin?.on('error', () => {}).end(input);
  });

const bind = (cwd: string, env: Environment, settings: Settings): Git => {
  // Variables, unlike -c, take a key that has "=" in it.
  const configured = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  const fixed = {
    ...baseEnvironment(),
    ...env,
    ...Object.fromEntries(configured),
    GIT_CONFIG_COUNT: `${settings.length}`,
  };

  const attempt: Git['attempt'] = (args, options = {}) =>
    spawnGit(['-C', cwd, ...args], {...fixed, ...options.env}, options);
  const run = async (args: string[], options?: RunOptions): Promise<string> => {
    const ran = await attempt(args, options);
    if (!ran.ok) throw gitFailure(`git ${args[0]}`, ran);
    return ran.stdout;
  };
  return Object.assign(run, {
    attempt,
    with: (more: Environment, others: Settings = []) => bind(cwd, {...env, ...more}, [...settings, ...others]),
  });
};

/** Git in a folder where it finds the repository itself, and so checks who owns it. */
export const gitIn = (folder: string): Git => bind(folder, {}, nothingRuns);

/** Git in a checkout, told where the repository is, so that no file in the checkout can point it elsewhere. */
export const gitAt = ({top, gitDir, commonDir}: Checkout): Git =>
  bind(top, {GIT_DIR: gitDir, GIT_COMMON_DIR: commonDir, GIT_WORK_TREE: top}, nothingRuns);

/** Git for work on commits and refs alone. It runs in the repository's own folder, where no agent's files are. */
export const gitOf = (commonDir: string): Git => bind(commonDir, {GIT_DIR: commonDir}, nothingRuns);

/** The entries of `-z` output. */
export const entries = (output: string): string[] => output.split('\0').filter(Boolean);

export const asInput = (paths: readonly string[]): string => paths.map((file) => `${file}\0`).join('');

/** The commit that a name stands for, or null. */
export const commitOf = async (git: Git, name: string): Promise<string | null> => {
  const ran = await git.attempt(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
  if (ran.exitCode === 128) throw gitFailure(`Looking up ${oneLine(name, 80)}`, ran);
  return ran.ok && /^[\da-f]+$/.test(ran.stdout) ? ran.stdout : null;
};

export const isAncestor = async (git: Git, older: string, newer: string): Promise<boolean> =>
  older === newer || (await git.attempt(['merge-base', '--is-ancestor', older, newer])).ok;
