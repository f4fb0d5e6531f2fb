import {randomUUID} from 'node:crypto';
import {minute} from '../model/duration.js';
import {hostOf, type Session} from '../model/session.js';
import {ancestorsOf, inTreeOrder} from '../model/tree.js';
import {system} from '../os/system.js';
import {checkArgs} from '../protocol/check.js';
import {type Desk, wantsDemo} from '../protocol/desk.js';
import {declarationOf} from '../protocol/requests.js';
import type {Stray} from '../protocol/views.js';
import {detach, showWindow} from '../tmux/terminals.js';
import {captureScreen} from '../tmux/windows.js';
import {type Core, logFault} from './core.js';
import {findRunning} from './find.js';
import {identify} from './identify.js';
import {findStrays} from './life/members.js';
import {metersOf} from './meters.js';
import {route} from './route.js';
import {followViewers} from './viewers.js';
import {viewsOf} from './views.js';

const shownSessions = ({store}: Core): Session[] => {
  const since = Date.now() - 30 * minute;
  const recent = store
    .all()
    .filter(({life, unread}) => life.state === 'ended' && (unread || life.endedAt > since))
    .slice(-50);
  const shown = [...store.live(), ...recent].flatMap((session) => [session, ...ancestorsOf(session, store.get)]);
  return inTreeOrder(new Set(shown));
};

/** The dashboard's way into the supervisor. */
export const openDesk = (core: Core): Desk => {
  const {store, tmux} = core;
  const listeners = new Set<() => void>();
  let strays: Stray[] = [];
  const changed = (): void => {
    for (const listener of listeners) listener();
  };

  const {viewer, used, label} = followViewers(core, changed);

  let searchedAt = 0;
  // The search reads the process table, so it is made seldom, and only for a dashboard that is being drawn.
  const currentStrays = (): Stray[] => {
    if (Date.now() - searchedAt > minute / 2) [strays, searchedAt] = [findStrays(core), Date.now()];
    return strays;
  };

  store.subscribe(changed);
  core.events.subscribe(changed);

  return {
    ask: async (verb, args) => {
      checkArgs(declarationOf(verb), args);
      // A session gets the environment of the terminal that asked for it, which is read then and never kept.
      const {pid} = await used();
      const env = system.environment(pid) ?? {};
      const cwd = system.workingFolder(pid) ?? '/';
      const context = {request: randomUUID(), cwd, env, version: CLAWD_VERSION, build: CLAWD_BUILD};
      // A session could attach to the tmux server by itself, and is no more the person for that.
      const caller = await identify(core, pid, context);
      const afterwards: Array<(received: boolean) => void> = [];
      const afterReply = (then: (received: boolean) => void): void => void afterwards.push(then);
      const reply = await route(verb, {
        core,
        caller,
        args,
        context,
        gone: new Promise(() => {}),
        progress: () => {},
        afterReply,
      });
      // A glance at a result is not its collection: a later `wait` must still give it.
      for (const then of afterwards) then(verb !== 'show');
      return reply;
    },
    overview: () => ({
      sessions: viewsOf(core, shownSessions(core)),
      events: core.events.latest(200),
      meters: metersOf(core),
      limits: core.settings.limits,
      paused: store.state.paused,
      strays: currentStrays(),
    }),
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    viewer,
    screen: async (id) => {
      const pane = hostOf(store.require(id))?.pane;
      return pane ? captureScreen(tmux, pane) : '';
    },
    attach: async (id) => {
      const terminal = await used();
      const window = core.runtimes.get(findRunning(core, id, 'attached').id)?.window;
      label();
      if (window) await showWindow(tmux, terminal, window);
    },
    detach: async () => detach(tmux, await used()),
    demo: async () => detach(tmux, await used(), wantsDemo),
    fault: (error) => logFault(core, error),
  };
};
