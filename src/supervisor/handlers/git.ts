import {mayActOn} from '../../gate/authority.js';
import type {Owned} from '../../git/worktree.js';
import {ClawdError, toFailure} from '../../model/errors.js';
import {contains} from '../../model/paths.js';
import {isAgent, isLive, label, type Session} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {system} from '../../os/system.js';
import type {Reply} from '../../protocol/replies.js';
import {pruneHistory} from '../care/history.js';
import {type Call, type Core, enforce, type Handler, logEvent} from '../core.js';
import {findSession} from '../find.js';
import {nameOf} from '../identify.js';
import {viewOf} from '../views.js';
import {ownedBy} from '../worktrees.js';
import {resume} from './resume.js';
import {badRequest, environmentOf} from './wish.js';

const worktreeOf = (session: Session): Owned => {
  const owned = ownedBy(session);
  if (owned) return owned;
  const why = session.changes
    ? 'had a worktree, which has been cleaned up'
    : 'has no worktree. Dispatch with --worktree for one';
  throw new ClawdError('wrong_state', `${label(session)} ${why}.`);
};

const occupantOf = ({store}: Core, {worktree}: Owned): Session | undefined =>
  store.live().find(({cwd, outside}) => outside === null && contains(worktree.path, cwd));

export const diff: Handler<'diff'> = async ({core, args}) => {
  const {id} = findSession(core, args.id);
  await core.launches.get(id);
  return (await import('../../git/diff.js')).diffOf(worktreeOf(core.store.require(id)));
};

// Who commits and how to sign. The rest of a caller's environment could choose what git runs.
const identityVariables = /^(GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|EMAIL|SSH_AUTH_SOCK)$/;

const settleConflict = async (call: Call<'merge'>, session: Session, into: string, files: string): Promise<void> => {
  const where = `The conflict in ${files} is set up in ${session.worktree?.path}`;
  if (!isAgent(session)) {
    throw new ClawdError(
      'merge_conflict',
      `${where}. ${label(session)} has no agent to resume: settle it there, and merge again.`,
    );
  }
  const prompt =
    `Your work conflicts with ${into}, which has now been merged into your worktree. Settle the conflicts in ${files}: ` +
    'keep what both sides meant, and remove the markers. Do not abort the merge. You need not stage or commit. Then report again.';
  try {
    await resume({...call, args: {id: session.id, prompt}});
  } catch (error) {
    const {code, message, retryAfter} = toFailure(error);
    throw new ClawdError(code, `${where}, but the session was not resumed. ${message}`, retryAfter);
  }
};

export const merge: Handler<'merge'> = async (call) => {
  const {core, caller, args} = call;
  const {id} = findSession(core, args.id);
  enforce(mayActOn(caller, core.store.require(id), core.store.get));
  if (args.check && args.resolve) throw badRequest('--check changes nothing, and --resolve does. Give one of them.');
  await core.stops.get(id);
  const session = core.store.require(id);
  const owned = worktreeOf(session);
  const occupant = isLive(session) ? session : occupantOf(core, owned);
  if (occupant && !args.check) {
    throw new ClawdError(
      'wrong_state',
      `${label(occupant)} is still at work in that worktree. Wait for it, or close it.`,
    );
  }

  const identity = Object.fromEntries(
    Object.entries(environmentOf(call)).filter(([name]) => identityVariables.test(name)),
  );
  const [{mergeWorktree}, {nameFiles}] = await Promise.all([
    import('../../git/merge.js'),
    import('../../git/status.js'),
  ]);
  const {conflicts, ...merged} = await mergeWorktree(owned, {...args, title: session.title, identity});
  if (merged.status === 'resolving') await settleConflict(call, session, merged.into, nameFiles(conflicts, 100));
  if (merged.status === 'merged') logEvent(core, 'control', session, `merged into ${merged.into} by ${nameOf(caller)}`);
  return {...merged, session: viewOf(core, id)};
};

const userOf = (core: Core, owned: Owned): string | null => {
  const occupant = occupantOf(core, owned);
  if (occupant) return `the session ${label(occupant)} is at work in it`;
  const pid = system.allPids().find((each) => contains(owned.worktree.path, system.workingFolder(each) ?? '/'));
  return pid === undefined ? null : `the process ${pid} (${oneLine(system.inspect(pid)?.name ?? '', 30)}) is using it`;
};

export const clean: Handler<'clean'> = async ({core, caller}) => {
  const {store} = core;
  const {cleanWorktree} = await import('../../git/clean.js');
  const reply: Omit<Reply<'clean'>, 'pruned'> = {removed: [], kept: []};
  for (const session of store.all()) {
    const owned = ownedBy(session);
    if (!owned || mayActOn(caller, session, store.get)) continue;
    const reason = isLive(session)
      ? 'its session has not ended'
      : await cleanWorktree(owned, () => userOf(core, owned));
    if (reason !== null) reply.kept.push({id: session.id, path: owned.worktree.path, reason});
    else if (store.get(session.id)) {
      store.update(session.id, {worktree: null});
      reply.removed.push(owned.worktree.path);
    }
  }
  const pruned = pruneHistory(core, Date.now());
  await store.commit();
  return {...reply, pruned};
};
