import {timeLeft} from '../model/clock.js';
import {has, hostOf, isAgent, isLive, outcomeOf, plainCommand, type Session, verdictOf} from '../model/session.js';
import type {SessionDetail, SessionView} from '../protocol/views.js';
import {remains, results} from '../store/session-files.js';
import type {Core} from './core.js';
import {isPaused} from './find.js';

const iso = (time: number): string => new Date(time).toISOString();

export const viewsOf = (core: Core, sessions: readonly Session[]): SessionView[] => {
  const now = Date.now();
  const children = new Map<string | null, number>();
  for (const {parent} of core.store.live()) children.set(parent, (children.get(parent) ?? 0) + 1);
  return sessions.map((session) => {
    const {id, life, clock, report, takenOver} = session;
    const live = isLive(session);
    const verdict = verdictOf(session);
    const parent = session.parent === null ? undefined : core.store.get(session.parent);
    const summary = report?.headline ?? (session.agent === plainCommand ? session.lastLine : null);
    return {
      id,
      title: session.title,
      agent: session.agent,
      parent: session.parent,
      root: session.root,
      depth: session.depth,
      pid: hostOf(session)?.process?.pid ?? null,
      cwd: session.cwd,
      state: life.state,
      activity: session.activity,
      waitingFor: session.waitingFor,
      outcome: outcomeOf(session),
      exitCode: verdict?.exitCode ?? null,
      reason: report ? null : (verdict?.reason ?? null),
      plan: session.plan,
      result: summary === null ? null : {summary, left: null},
      startedAt: iso(session.startedAt),
      deadline: clock && !takenOver ? iso(now + timeLeft(clock, now)) : null,
      clockHeld: live && clock !== null && 'left' in clock,
      endedAt: life.state === 'ended' ? iso(life.endedAt) : null,
      worktree: session.worktree,
      changes: session.changes,
      claims: session.claims,
      repository: session.repository,
      branch: session.branch,
      run: session.run,
      model: session.model,
      permissions: session.permissions,
      conversation: session.conversation,
      usage: session.usage,
      subagents: session.subagents,
      account: session.account,
      unread: session.unread,
      takenOver,
      handedTo: session.handedTo,
      outside: session.outside !== null,
      orphan: live && parent !== undefined && !isLive(parent),
      paused: live && isPaused(core, session),
      stalled: live && has(session, 'stalled'),
      planOverdue: live && session.plan === null && has(session, 'planOverdue'),
      liveChildren: children.get(id) ?? 0,
      undelivered: session.pending.length,
    };
  });
};

export const viewOf = (core: Core, id: string): SessionView =>
  viewsOf(core, [core.store.require(id)])[0] as SessionView;

/** With the texts that are kept in each session's folder. */
export const detailsOf = (core: Core, sessions: readonly Session[]): SessionDetail[] =>
  viewsOf(core, sessions).map((view) => {
    const session = core.store.require(view.id);
    const {id, run, report} = session;
    const left = isLive(session) ? null : remains.read(core.paths, session);
    const lastWords = report
      ? null
      : (left?.lastWords ?? (view.stalled ? core.runtimes.get(id)?.lastWords : null) ?? null);
    // What a plain command printed last is its result.
    const printed = session.agent === plainCommand && lastWords ? {summary: lastWords, left: null} : null;
    const earlier = Array.from({length: run - 1}, (_, index) => results.read(core.paths, {id, run: index + 1}));
    return {
      ...view,
      result: (report ? results.read(core.paths, session) : printed) ?? view.result,
      lastWords: printed ? null : lastWords,
      resumable: isAgent(session) && !isLive(session),
      earlierResults: earlier.filter((result) => result !== null),
      unclaimed: left?.unclaimed ?? [],
    };
  });
