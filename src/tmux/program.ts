import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import {ClawdError} from '../model/errors.js';
import {which} from '../os/which.js';

const installers: Record<string, string[][]> = {
  'apt-get': [['update'], ['install', '-y', 'tmux']],
  dnf: [['install', '-y', 'tmux']],
  zypper: [['install', '-y', 'tmux']],
  pacman: [['-S', '--noconfirm', 'tmux']],
  apk: [['add', 'tmux']],
  brew: [['install', 'tmux']],
};

/** The commands that install tmux with this system's package manager; none if it has no known one. */
export const installCommands = (searchPath: string | undefined): string[][] => {
  const [name, steps] = Object.entries(installers).find(([manager]) => which(manager, searchPath)) ?? [];
  const sudo = name === 'brew' || process.getuid?.() === 0 ? [] : ['sudo'];
  return name && steps ? steps.map((step) => [...sudo, name, ...step]) : [];
};

const unusable = (problem: string, searchPath: string | undefined): ClawdError => {
  const commands = installCommands(searchPath).map((words) => words.join(' '));
  const fix = commands.length > 0 ? `Install it with: ${commands.join(' && ')}` : 'Install it and try again.';
  return new ClawdError('launch_failed', `clawd needs tmux 3.2 or later, and ${problem}. ${fix}`);
};

/** The tmux on the PATH, if it is new enough. */
export const findTmux = async (searchPath: string | undefined): Promise<{program: string; version: string}> => {
  const program = which('tmux', searchPath, process.cwd());
  if (!program) throw unusable('there is none on the PATH', searchPath);
  const {stdout} = await promisify(execFile)(program, ['-V']).catch(() => {
    throw unusable(`${program} does not run`, searchPath);
  });
  // A build from its repository has no number, and is new.
  const [, major = 99, minor = 0] = /(\d+)\.(\d+)/.exec(stdout) ?? [];
  const version = stdout.trim().replace(/^tmux /, '');
  if (Number(major) * 100 + Number(minor) < 302) throw unusable(`${program} is ${version}`, searchPath);
  return {program, version};
};
