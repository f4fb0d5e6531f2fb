import type {Adapter} from 'lowdb';
import {ClawdError, messageOf} from '../model/errors.js';
import type {ProcessId, Session} from '../model/session.js';
import {readIfThere, replaceFile} from './durable.js';

/** Raise it, and migrate in `parseState`, when an older release could not read what a newer one writes. */
const stateFormat = 1;

export type State = {
  format: number;
  /** The tmux server that the live sessions run in. Finding the same one again tells a respawn from a cold start. */
  server: ProcessId | null;
  /** The text of the settings in force. */
  settings: string;
  paused: boolean;
  /** When each admission in the rate window was made. */
  tickets: number[];
  /** The live sessions and the latest ended ones. The rest are in the history file. */
  sessions: Record<string, Session>;
};

export const emptyState = (): State => ({
  format: stateFormat,
  server: null,
  settings: '',
  paused: false,
  tickets: [],
  sessions: {},
});

export const isSession = (record: Partial<Session> | null): record is Session =>
  typeof record?.id === 'string' && typeof record.life?.state === 'string' && Array.isArray(record.flags);

const parseState = (file: string, text: string): State => {
  const unusable = (why: string): ClawdError =>
    new ClawdError('store_failed', `${file} ${why}. It is untouched: mend it, or move it away to start afresh.`);
  let state: Partial<State> | null;
  try {
    state = JSON.parse(text) as Partial<State> | null;
  } catch (error) {
    throw unusable(`is not readable (${messageOf(error)})`);
  }
  if (typeof state?.format === 'number' && state.format > stateFormat) {
    throw new ClawdError(
      'store_failed',
      `${file} has format ${state.format}, from a newer clawd; this one reads format ${stateFormat}. It is untouched: upgrade clawd.`,
    );
  }
  const whole =
    state?.format === stateFormat &&
    typeof state.settings === 'string' &&
    Array.isArray(state.tickets) &&
    state.sessions &&
    Object.values(state.sessions).every(isSession);
  if (!whole) throw unusable("does not hold clawd's state");
  return state as State;
};

/** lowdb's own adapters never sync, and one of its presets writes nothing under NODE_ENV=test. */
export const durableAdapter = (file: string): Adapter<State> => ({
  read: async () => {
    const text = readIfThere(file);
    return text === null ? null : parseState(file, text);
  },
  write: (state) => replaceFile(file, JSON.stringify(state)),
});
