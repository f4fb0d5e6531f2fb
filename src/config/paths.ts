import {realpathSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';

/** Everything that one instance keeps on disk. */
export type Paths = {
  /** `CLAWD_HOME`, made absolute, where it is set. */
  home: string | null;
  state: string;
  settings: string;
  /** Holds the sockets: the state folder itself, unless its path is too long for one or has a colon. */
  run: string;
  socket: string;
  tmuxSocket: string;
};

// macOS allows 103 bytes for a socket's path, and Node cuts a longer one without a word.
const longestRunFolder = 103 - '/clawd.sock'.length;

/** The absolute path with every symlink followed, also where its end does not exist yet. */
export const realPath = (file: string): string => {
  try {
    return realpathSync.native(file);
  } catch {
    const absolute = path.resolve(file);
    const parent = path.dirname(absolute);
    return parent === absolute ? absolute : path.join(realPath(parent), path.basename(absolute));
  }
};

const runFolder = (state: string): string => {
  if (Buffer.byteLength(state) <= longestRunFolder && !state.includes(':')) return state;
  // Loaded here because it costs every other call several milliseconds.
  const digest = process.getBuiltinModule('node:crypto').createHash('sha256').update(state).digest('hex');
  return `/tmp/clawd-${process.getuid?.()}-${digest.slice(0, 24)}`;
};

export const resolvePaths = (env: NodeJS.ProcessEnv = process.env): Paths => {
  const home = env.CLAWD_HOME ? realPath(env.CLAWD_HOME) : null;
  const folder = (base: string | undefined, usual: string): string =>
    home ?? path.join(base && path.isAbsolute(base) ? base : path.join(env.HOME || homedir(), usual), 'clawd');
  const state = home ?? realPath(folder(env.XDG_STATE_HOME, '.local/state'));
  const run = runFolder(state);
  return {
    home,
    state,
    settings: path.join(folder(env.XDG_CONFIG_HOME, '.config'), 'config.json'),
    run,
    socket: path.join(run, 'clawd.sock'),
    tmuxSocket: path.join(run, 'tmux.sock'),
  };
};

/** Holds a session's brief, results, messages, last screen and signals. */
export const sessionFolder = (paths: Paths, id: string): string => path.join(paths.state, 'sessions', id);

/** The launcher that sessions find on their PATH. It runs the supervisor's own Node and build. */
export const launcherPath = (paths: Paths): string =>
  // No entry of a PATH can hold a colon.
  path.join(paths.state.includes(':') ? paths.run : paths.state, 'bin', 'clawd');

/** This installation's `bin/clawd`. */
export const installedBinary = (): string => path.join(CLAWD_DIST, '..', 'bin', 'clawd');

/** The script that starts the owner. An upgrade rewrites it. */
export const ownerScript = (paths: Paths): string => path.join(paths.state, 'owner.sh');
