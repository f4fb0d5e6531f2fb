import type {SessionView} from './views.js';

/** How a session stands, in every front end. Each mark has a shape of its own, so that none depends on colour. */
export const standings = {
  working: {mark: '◐', word: 'working', tone: 'accent'},
  running: {mark: '●', word: 'running', tone: 'accent'},
  idle: {mark: '○', word: 'idle', tone: 'plain'},
  needs_input: {mark: '▲', word: 'needs you', tone: 'urgent'},
  stalled: {mark: '◆', word: 'stalled', tone: 'urgent'},
  paused: {mark: '‖', word: 'paused', tone: 'warn'},
  starting: {mark: '◌', word: 'starting', tone: 'muted'},
  stopping: {mark: '▽', word: 'stopping', tone: 'muted'},
  succeeded: {mark: '✓', word: 'succeeded', tone: 'good'},
  failed: {mark: '✗', word: 'failed', tone: 'bad'},
  timed_out: {mark: '◷', word: 'timed out', tone: 'bad'},
  cancelled: {mark: '⊘', word: 'cancelled', tone: 'muted'},
  lost: {mark: '?', word: 'lost', tone: 'bad'},
} as const;

export type Standing = (typeof standings)[keyof typeof standings];

export const standingOf = ({state, outcome, activity, stalled, paused}: SessionView): Standing => {
  if (state === 'ended') return standings[outcome ?? 'lost'];
  if (state !== 'running') return standings[state];
  if (activity === 'needs_input') return standings.needs_input;
  if (outcome) return standings[outcome];
  if (stalled) return standings.stalled;
  if (paused) return standings.paused;
  return standings[activity === 'unknown' ? 'running' : activity];
};
