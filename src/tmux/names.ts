import type {Paths} from '../config/paths.js';

/** The session that holds every window. Each terminal looks through a session of its own, grouped with it. */
export const mainSession = 'clawd';

/** The owner's window. */
export const dashboardWindow = `=${mainSession}:0`;

/** What every tmux process that talks to the server starts with. -N never starts a server; -u keeps non-ASCII text. */
export const clientFlags = (paths: Paths): string[] => ['-N', '-u', '-S', paths.tmuxSocket];

export const idLength = 6;

/**
 * tmux has no command that just tells a control client something, but it reports each renaming. So a window is
 * named for its session, and hooks and keys put what happened behind that name.
 */
export type Happening = 'dead' | 'title' | 'typed';

export const announce = (happening: Happening, target: string = ''): string =>
  `rename-window ${target} "#{=${idLength}:window_name}:${happening}"`;

/** Commands in a hook notify nobody, unless they are run in the background. */
export const announceFromHook = (happening: Happening): string =>
  `run-shell -bC '${announce(happening, '-t "#{window_id}"')}'`;

export const readWindowName = (name: string): {id: string; happening: string | undefined} => {
  const [id = '', happening] = name.split(':');
  return {id, happening};
};
