import {randomBytes} from 'node:crypto';
import {admit, type Opening, spendsTicket, type World} from '../../gate/admit.js';
import {inWindow} from '../../gate/rate.js';
import {ClawdError} from '../../model/errors.js';
import type {Account, Session} from '../../model/session.js';
import {system} from '../../os/system.js';
import {idLength} from '../../tmux/names.js';
import {type Core, enforce} from '../core.js';

/** Takes back what an admission reserved. */
export type Undo = () => void;

export const worldOf = ({store, settings}: Core, freeMemory: number | null = null): World => ({
  now: Date.now(),
  limits: settings.limits,
  live: store.live(),
  get: store.get,
  tickets: store.state.tickets,
  paused: store.state.paused,
  freeMemory,
});

/** It starts with a letter, so that neither tmux nor a script takes it for a number. */
export const newId = ({store}: Core): string => {
  for (;;) {
    const id = randomBytes(idLength / 2).toString('hex');
    if (/^[a-f]/.test(id) && !store.get(id)) return id;
  }
};

export const changeAccount = ({store}: Core, root: string, change: (account: Account) => Partial<Account>): void => {
  const account = store.get(root)?.account;
  if (account) store.update(root, {account: {...account, ...change(account)}});
};

/** Throws the gate's refusal, if it has one. */
export const passGate = (core: Core, opening: Opening): void => {
  if (core.shuttingDown) throw new ClawdError('unreachable', 'The clawd supervisor is stopping.');
  enforce(admit(opening, worldOf(core, system.availableMemory())));
};

/**
 * Asks the gate and, if it admits, records the session that `make` gives and spends its ticket and allowance.
 * It is synchronous so that no other request can come between the two.
 */
export const reserve = (core: Core, opening: Opening, make: () => Session): {session: Session; undo: Undo} => {
  const {store} = core;
  passGate(core, opening);
  const session = store.put(make());
  const now = Date.now();
  const charge = (by: number): void => {
    const {root} = store.get(session.id) ?? session;
    if (opening.kind === 'child')
      changeAccount(core, root, ({dispatches}) => ({dispatches: Math.max(0, dispatches + by)}));
  };
  charge(1);
  if (spendsTicket(opening)) {
    store.set({tickets: [...inWindow(store.state.tickets, core.settings.limits.rateWindow, now), now]});
  }
  const undo = (): void => {
    const ticket = spendsTicket(opening) ? store.state.tickets.lastIndexOf(now) : -1;
    if (ticket !== -1) store.set({tickets: store.state.tickets.toSpliced(ticket, 1)});
    charge(-1);
    if (opening.resumed) store.put(opening.resumed);
    else store.remove(session.id);
  };
  return {session, undo};
};
