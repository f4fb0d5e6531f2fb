import {mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {execa, type Options} from 'execa';
import {installedBinary, type Paths, resolvePaths} from '../config/paths.js';
import {ClawdError} from '../model/errors.js';
import {agentScript} from './script.js';

/** A throwaway instance, with a home of its own and nothing of the caller's but what a terminal needs. */
export type Stage = {
  paths: Paths;
  /** The folder in which the scripted agents work. */
  project: string;
  clawd: (args: string[], options?: Pick<Options, 'stdio' | 'cancelSignal'>) => Promise<void>;
  remove: () => Promise<void>;
};

const passedOn = /^(PATH|TERM|TERMINFO(_DIRS)?|COLORTERM|NO_COLOR|LANG|LC_\w+|TZ)$/;

/** `beat` is the agents' pause in seconds. */
export const setStage = (beat: number): Stage => {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'clawd-demo-')));
  const [project, state, script] = [
    path.join(folder, 'demo'),
    path.join(folder, 'state'),
    path.join(folder, 'agent.sh'),
  ];
  const inherited = Object.entries(process.env).filter(([name]) => passedOn.test(name));
  const env = {...Object.fromEntries(inherited), HOME: folder, CLAWD_HOME: state, DEMO_BEAT: String(beat)};
  const paths = resolvePaths(env);
  const settings = {
    agent: 'scripted',
    agents: {scripted: {command: ['/bin/sh', script, '{briefFile}']}},
    limits: {minFreeMemory: '0'},
    notify: {desktop: false},
    // Inside one of clawd's own windows, the usual keys would never get this far.
    ...(process.env.CLAWD_SESSION ? {keys: {back: 'C-b', next: 'C-n'}} : {}),
  };
  for (const each of [project, state]) mkdirSync(each, {mode: 0o700});
  writeFileSync(script, agentScript);
  writeFileSync(paths.settings, JSON.stringify(settings));

  const clawd: Stage['clawd'] = async (args, options) => {
    const {failed, isCanceled, stderr} = await execa(process.execPath, [installedBinary(), ...args], {
      cwd: project,
      env,
      extendEnv: false,
      reject: false,
      // Out of the reach of Ctrl-C, so that no start or stop is left half done.
      detached: !options?.stdio,
      ...options,
    });
    if (failed && !isCanceled)
      throw new ClawdError('launch_failed', `The demo could not go on. ${String(stderr ?? '')}`.trim());
  };
  const remove = async (): Promise<void> => {
    await clawd(['stop', '--yes']);
    for (const each of [folder, paths.run]) rmSync(each, {recursive: true, force: true, maxRetries: 5});
  };
  return {paths, project, clawd, remove};
};
