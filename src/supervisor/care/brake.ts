import {setTimeout as sleep} from 'node:timers/promises';
import {reminders} from '../../agents/brief.js';
import {builtInAgent} from '../../agents/built-in.js';
import {speechOf} from '../../agents/resolve.js';
import {has, hostOf, type Session, withFlag, withoutFlag} from '../../model/session.js';
import {sendKeys} from '../../tmux/windows.js';
import {type Core, inBackground} from '../core.js';
import {isPaused} from '../find.js';
import {remind} from './mailbox.js';

/** A turn that begins this soon after a person's key is that person's doing. */
const personsTurn = 10_000;

/** Whether the brake keeps this session still. Children past the budget are left to report. */
export const isHeld = (core: Core, session: Session): boolean =>
  isPaused(core, session) && !session.takenOver && !has(session, 'overBudget');

/** Two Escapes with no time between them are read as one other key. */
const betweenKeys = 150;

const press = async (core: Core, id: string, pane: string, [key, ...rest]: readonly string[]): Promise<void> => {
  core.runtimes.get(id)?.watcher?.refresh();
  if (key === undefined || core.store.get(id)?.activity !== 'working') return;
  await Promise.all([core.tmux.run(['copy-mode', '-q', '-t', pane]), sendKeys(core.tmux, pane, [key])]);
  await sleep(betweenKeys);
  await press(core, id, pane, rest);
};

const interrupt = (core: Core, id: string): boolean => {
  // At a dialog the same key would answer it, so the status must be fresh.
  core.runtimes.get(id)?.watcher?.refresh();
  const session = core.store.require(id);
  const keys = builtInAgent(session.agent)?.interruptKeys;
  const pane = hostOf(session)?.pane;
  if (!keys || !pane || session.life.state !== 'running' || session.activity !== 'working') return false;
  core.store.update(id, withFlag(session, 'interrupted'));
  inBackground(core, press(core, id, pane, keys));
  return true;
};

/** Interrupts the working agents under a pause that has just begun, and gives their number. */
export const interruptTree = (core: Core, root: string | null): number =>
  core.store
    .live()
    .filter(
      (session) => (root === null || session.root === root) && isHeld(core, session) && interrupt(core, session.id),
    ).length;

/** Keeps paused agents from starting another turn, and tells those that were cut short when they may go on. */
export const holdBrake = (core: Core): void => {
  core.store.subscribe((changes) => {
    for (const {before, after} of changes) {
      const began = after.activity === 'working' && before?.activity !== 'working';
      const cutShort = has(after, 'interrupted') && !(before && has(before, 'interrupted'));
      if (began && !cutShort && isHeld(core, after) && Date.now() - (after.typedAt ?? 0) > personsTurn)
        interrupt(core, after.id);
    }
    for (const session of core.store.live()) {
      if (!has(session, 'interrupted') || isPaused(core, session)) continue;
      core.store.update(session.id, withoutFlag(session, 'interrupted'));
      remind(core, session, reminders.unpaused(speechOf(session.agent), session.id));
    }
  });
};
