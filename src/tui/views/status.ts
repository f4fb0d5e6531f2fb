import {plural} from '../../model/text.js';
import type {Meter, SessionView} from '../../protocol/views.js';
import {span, type Line} from '../draw/line.js';
import type {Tone} from '../draw/theme.js';
import {coarse} from '../words.js';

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
