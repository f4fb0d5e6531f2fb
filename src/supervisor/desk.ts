import {randomUUID} from 'node:crypto';
import {agentNames, agentProgram, defaultAgent, isInstalled} from '../agents/resolve.js';
import {minute} from '../model/duration.js';
import {ClawdError} from '../model/errors.js';
import {hostOf, type Session} from '../model/session.js';
import {ancestorsOf, inTreeOrder} from '../model/tree.js';
import {lineageOf} from '../os/processes.js';
import {system} from '../os/system.js';
import {checkArgs} from '../protocol/check.js';
import type {Desk, Viewer} from '../protocol/desk.js';
import {declarationOf} from '../protocol/requests.js';
import {batched} from '../store/batch.js';
import {detach, listTerminals, showWindow, type Terminal} from '../tmux/terminals.js';
import {captureScreen} from '../tmux/windows.js';
import {type Core, inBackground, logFault} from './core.js';
import {findRunning} from './find.js';
import {thePerson} from './identify.js';
import {findStrays} from './life/members.js';
import {metersOf} from './meters.js';
import {route} from './route.js';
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

const viewerAt = ({settings}: Core, {pid}: Terminal): Viewer => {
  const env = system.environment(pid) ?? {};
  const installed = agentNames(settings).filter((name) => isInstalled(agentProgram(settings, name), env.PATH, '/'));
  return {
    cwd: system.workingFolder(pid) ?? '/',
    agents: [...new Set([defaultAgent(settings, undefined, env.PATH) ?? [], installed].flat())],
    shell: env.SHELL ?? '/bin/sh',
    colour: !env.NO_COLOR,
  };
};

/** The dashboard's way into the supervisor. */
export const openDesk = (core: Core): Desk => {
  const {store, tmux} = core;
  const listeners = new Set<() => void>();
  let viewer: Viewer | null = null;
  let strays = findStrays(core);
  const changed = (): void => {
    for (const listener of listeners) listener();
  };

  const terminal = async (): Promise<Terminal | undefined> =>
    (await listTerminals(tmux)).find(({onDashboard}) => onDashboard);
  const usedTerminal = async (): Promise<Terminal> => {
    const found = await terminal();
    if (!found) throw new ClawdError('wrong_state', 'No terminal shows the dashboard.');
    return found;
  };
  const findViewer = batched(async () => {
    const found = await terminal();
    viewer = found ? viewerAt(core, found) : null;
    changed();
  });

  tmux.on('notification', (name) => {
    if (/^(client-|session-window-changed|sessions-changed)/.test(name)) inBackground(core, findViewer());
  });
  core.signals.on('settings', () => inBackground(core, findViewer()));
  core.signals.on('tick', () => {
    if (viewer) strays = findStrays(core);
  });
  store.subscribe(changed);
  core.events.subscribe(changed);
  inBackground(core, findViewer());

  return {
    ask: async (verb, args) => {
      checkArgs(declarationOf(verb), args);
      // A session gets the environment of the terminal that asked for it, which is read then and never kept.
      const {pid} = await usedTerminal();
      const caller = thePerson(core, lineageOf(pid) ?? []);
      const env = system.environment(pid) ?? {};
      const cwd = system.workingFolder(pid) ?? '/';
      const context = {request: randomUUID(), cwd, env, version: CLAWD_VERSION, build: CLAWD_BUILD};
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
      for (const then of afterwards) then(true);
      return reply;
    },
    overview: () => ({
      sessions: viewsOf(core, shownSessions(core)),
      events: core.events.latest(200),
      meters: metersOf(core),
      limits: core.settings.limits,
      paused: store.state.paused,
      strays,
    }),
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    viewer: () => viewer,
    screen: async (id) => {
      const pane = hostOf(store.require(id))?.pane;
      return pane ? captureScreen(tmux, pane) : '';
    },
    attach: async (id) =>
      showWindow(tmux, await usedTerminal(), core.runtimes.get(findRunning(core, id, 'attached').id)?.window ?? '0'),
    detach: async () => detach(tmux, await usedTerminal()),
    fault: (error) => logFault(core, error),
  };
};
