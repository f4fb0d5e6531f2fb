import {refuseForGood} from '../../gate/admit.js';
import {day} from '../../model/duration.js';
import {hostOf, person, plainCommand} from '../../model/session.js';
import {inTreeOrder} from '../../model/tree.js';
import {sumUsage} from '../../model/usage.js';
import type {SessionView} from '../../protocol/views.js';
import {readBrief, readMessages, screens} from '../../store/session-files.js';
import {captureText} from '../../tmux/windows.js';
import type {Handler} from '../core.js';
import {findSession} from '../find.js';
import {findStrays} from '../life/members.js';
import {worldOf} from '../life/reserve.js';
import {metersOf, needsPerson} from '../meters.js';
import {detailsOf, viewOf, viewsOf} from '../views.js';
import {markRead} from './wait.js';

export const ls: Handler<'ls'> = ({core, caller, args}) => ({
  sessions: viewsOf(core, inTreeOrder(args.all ? core.store.all() : core.store.live())),
  unread: caller.session ? core.store.childrenOf(caller.session.id).filter(({unread}) => unread).length : 0,
});

export const show: Handler<'show'> = (call) => {
  const {core, args} = call;
  const found = findSession(core, args.id);
  const [session] = detailsOf(core, [found]);
  if (!session) throw new Error('A session has no view.');
  call.afterReply((received) => received && found.unread && markRead(call, [found], false));
  return {
    session,
    messages: readMessages(core.paths, found.id).slice(-50),
    brief: args.brief ? readBrief(core.paths, found) : undefined,
  };
};

export const logs: Handler<'logs'> = async ({core, args}) => {
  const session = findSession(core, args.id);
  const pane = session.life.state === 'running' ? hostOf(session)?.pane : null;
  const live = pane ? await captureText(core.tmux, pane).catch(() => null) : null;
  if (live === null) await core.stops.get(session.id);
  return {text: live ?? screens.read(core.paths, session) ?? ''};
};

export const whoami: Handler<'whoami'> = ({core, caller}) => ({
  caller: caller.kind === 'unknown' ? 'session' : caller.kind,
  session: caller.session && viewOf(core, caller.session.id),
  mayDispatch: !refuseForGood(
    {caller, kind: 'child', parent: caller.session, resumed: null, claims: []},
    worldOf(core),
  ),
});

export const status: Handler<'status'> = ({core}) => ({
  supervisor: {
    pid: process.pid,
    version: CLAWD_VERSION,
    build: CLAWD_BUILD,
    startedAt: new Date(performance.timeOrigin).toISOString(),
  },
  tmux: {pid: core.server.pid, socket: core.paths.tmuxSocket},
  meters: metersOf(core),
  paused: core.store.state.paused,
  needsYou: core.store.live().filter(needsPerson).length,
  strays: findStrays(core),
});

export const events: Handler<'events'> = async ({core, args, progress, gone}) => {
  if (!args.follow) return {events: core.events.latest()};
  progress(core.events.latest(20));
  const unsubscribe = core.events.subscribe((event) => progress([event]));
  await gone;
  unsubscribe();
  return {events: []};
};

export const usage: Handler<'usage'> = ({core, args}) => {
  const {store} = core;
  const today = Date.now() - day;
  const all = store.all();
  const recent = new Set(all.filter(({life}) => life.state !== 'ended' || life.endedAt > today).map(({root}) => root));
  const trees = new Map<string, SessionView[]>();
  for (const view of viewsOf(core, inTreeOrder(all.filter(({root}) => args.all || recent.has(root))))) {
    if (!trees.get(view.root)?.push(view)) trees.set(view.root, [view]);
  }
  return {
    trees: [...trees].map(([root, sessions]) => ({
      root,
      title: store.get(root)?.title ?? root,
      usage: sumUsage(sessions.flatMap((session) => session.usage ?? [])),
      partial: sessions.some(
        (session) => session.usage === null && session.agent !== plainCommand && session.agent !== person,
      ),
      sessions,
    })),
  };
};
