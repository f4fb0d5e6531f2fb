import {reminders} from '../../agents/brief.js';
import {speechOf} from '../../agents/resolve.js';
import {addTime, isTypedIn, setHeld, timeLeft, typingHold} from '../../model/clock.js';
import {formatDuration, minute} from '../../model/duration.js';
import {has, isAgent, type Session, withFlag} from '../../model/session.js';
import {type Core, inBackground, logEvent} from '../core.js';
import {stopSession} from '../life/stop.js';
import {isHeld} from './brake.js';
import {remind} from './mailbox.js';

const tickEvery = 5000;
/** A timer that fires this much too late means that the machine slept. */
const sleptIfLate = 1500;

/** Something that is to happen to a session at a moment. */
type Appointment = {at: number; act: () => void};

const isOffTheClock = (core: Core, session: Session, now: number): boolean =>
  session.takenOver ||
  session.activity === 'needs_input' ||
  isTypedIn(session, now) ||
  // Only once it has really stopped: a session must not gain time by pausing its own tree.
  (isHeld(core, session) && session.activity === 'idle');

/** For a session that has reported, handed off or overspent, and whose time to wind up is over. */
export const leave = (core: Core, id: string): void => {
  const session = core.store.update(id, {leaveAt: null});
  const {report, handedTo} = session;
  if (session.takenOver || ((report || handedTo) && isTypedIn(session, Date.now()))) {
    if (report) core.store.update(id, {...withFlag(session, 'keptOpen'), unread: session.parent !== null});
    return;
  }
  const verdict = handedTo
    ? ({outcome: 'succeeded', exitCode: null, reason: `It handed its work to ${handedTo}.`} as const)
    : ({outcome: 'cancelled', exitCode: null, reason: 'Its tree ran out of tokens.'} as const);
  inBackground(core, stopSession(core, id, verdict));
};

const appointmentsOf = (core: Core, session: Session): Appointment[] => {
  const {id, clock, timeout, leaveAt, typedAt} = session;
  const list: Appointment[] = [];
  const once = (flag: 'warned' | 'planOverdue', at: number, act: () => void): void => {
    if (has(session, flag) || session.report || !isAgent(session)) return;
    list.push({at, act: () => core.store.update(id, (now) => withFlag(now, flag)) && act()});
  };
  if (leaveAt !== null) list.push({at: leaveAt, act: () => leave(core, id)});
  if (!clock || timeout === null) return list;
  if ('left' in clock) {
    // Waking up is enough: the clock is then looked at again.
    if (typedAt !== null && isTypedIn(session, Date.now())) list.push({at: typedAt + typingHold, act: () => {}});
    return list;
  }
  const speech = speechOf(session.agent);
  const reason = `It used up its ${formatDuration(timeout)}.`;
  list.push({
    at: clock.deadline,
    act: () => inBackground(core, stopSession(core, id, {outcome: 'timed_out', exitCode: null, reason})),
  });
  once('warned', clock.deadline - Math.min(2 * minute, timeout / 5), () =>
    remind(core, session, reminders.deadline(speech, timeLeft(clock, Date.now()))),
  );
  if (session.plan === null) {
    once('planOverdue', clock.deadline - timeout + core.settings.planDue, () => {
      logEvent(core, 'plan', session, 'has stated no plan');
      remind(core, session, reminders.plan(speech));
    });
  }
  return list;
};

/** Runs every session's clock on one timer, which also gives the tick. With nothing live there is no timer. */
export const keepTime = (core: Core): void => {
  const {store} = core;
  let timer: NodeJS.Timeout | undefined;
  let lookedAt = Date.now();
  let dueAt = Infinity;
  let tickAt = lookedAt + tickEvery;

  const timed = (): Session[] =>
    store.live().filter(({life}) => life.state === 'starting' || (life.state === 'running' && life.host.process));

  const allowForSleep = (now: number): void => {
    if (now - dueAt < sleptIfLate && now >= lookedAt) return;
    for (const {id, clock, startedAt} of timed()) {
      if (clock && 'deadline' in clock && startedAt <= lookedAt)
        store.update(id, {clock: addTime(clock, now - lookedAt)});
    }
    tickAt = now + tickEvery;
  };

  const look = (): void => {
    const now = Date.now();
    allowForSleep(now);
    lookedAt = now;
    if (now >= tickAt) {
      tickAt = now + tickEvery;
      core.signals.emit('tick');
    }
    dueAt = Infinity;
    for (const found of timed()) {
      const clock = found.clock && setHeld(found.clock, isOffTheClock(core, found, now), now);
      const session = clock === found.clock ? found : store.update(found.id, {clock});
      dueAt = Math.min(dueAt, tickAt);
      for (const {at, act} of appointmentsOf(core, session)) {
        if (at <= now) act();
        else dueAt = Math.min(dueAt, at);
      }
    }
    clearTimeout(timer);
    if (dueAt !== Infinity) timer = setTimeout(look, dueAt - now);
  };

  store.subscribe((changes) => {
    for (const {before, after} of changes) {
      const turnEnded = after.activity === 'idle' && before?.activity !== 'idle' && after.life.state === 'running';
      if (turnEnded && after.leaveAt !== null && (after.report || after.handedTo)) leave(core, after.id);
    }
    look();
  });
  core.signals.on('settings', look);
  look();
};
