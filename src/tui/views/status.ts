import type {Outcome} from '../../model/session.js';
import {plural} from '../../model/text.js';
import type {Meter, SessionView} from '../../protocol/views.js';
import {span, type Line} from '../draw/line.js';
import type {Tone} from '../draw/theme.js';
import {coarse} from '../words.js';

export type Status = {mark: string; word: string; tone: Tone};

/** Every mark has a shape of its own, so that none depends on colour. */
export const statuses = {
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
} satisfies Record<Outcome, Status> & Record<string, Status>;

export const statusOf = ({state, outcome, activity, stalled, paused}: SessionView): Status => {
  if (state === 'ended') return statuses[outcome ?? 'lost'];
  if (state !== 'running') return statuses[state];
  if (activity === 'needs_input') return statuses.needs_input;
  if (outcome) return statuses[outcome];
  if (stalled) return statuses.stalled;
  if (paused) return statuses.paused;
  return statuses[activity === 'unknown' ? 'running' : activity];
};

export const timeLeft = ({deadline, state, clockHeld}: SessionView, now: number): Line => {
  if (!deadline || state === 'ended') return [];
  const left = Date.parse(deadline) - now;
  // A rounded-down half hour would read 29m from its first second.
  const text = coarse(left < 60_000 ? left : left + 30_000);
  return [span(`${text} ${clockHeld ? 'held' : 'left'}`, left < 300_000 && !clockHeld ? 'warn' : 'muted')];
};

export const changeCounts = ({changes}: Pick<SessionView, 'changes'>): Line | null =>
  changes && changes.files > 0 ? [span(`+${changes.added}`, 'good'), span(` −${changes.removed}`, 'bad')] : null;

/** What is unusual about a live session. */
export const flagsOf = (session: SessionView): Line[] =>
  [
    session.account?.paused === 'budget' && span('over budget', 'urgent'),
    session.takenOver && span('yours', 'accent'),
    session.orphan && span('orphan', 'warn'),
    session.outside && span('outside', 'muted'),
    session.handedTo !== null && span('handed off', 'muted'),
    session.planOverdue && !session.plan && span('no plan', 'warn'),
    session.undelivered > 0 && span(plural(session.undelivered, 'message'), 'muted'),
  ].flatMap((flag) => (flag ? [[flag]] : []));

export const meterTone = ({used, limit}: Meter): Tone => {
  if (used >= limit) return 'bad';
  return used >= 0.75 * limit ? 'warn' : 'accent';
};

/** Any use shows, and only a limit that is reached fills the bar. */
export const meterBar = (meter: Meter, cells: number): Line => {
  const {used, limit} = meter;
  const full = used >= limit ? cells : Math.min(cells - 1, Math.ceil((cells * used) / limit));
  return [span('━'.repeat(full), meterTone(meter)), span('─'.repeat(cells - full), 'rule')];
};
