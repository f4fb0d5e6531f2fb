import {locate} from '../git/locate.js';
import type {WorktreePlan} from '../git/plan.js';
import type {Owned} from '../git/worktree.js';
import {ClawdError} from '../model/errors.js';
import type {Session} from '../model/session.js';
import {beginClaims, unclaimedChanges} from './care/claims.js';
import {type Core, logFault} from './core.js';
import {setUpFailed, withSetUp} from './set-up.js';

// The git modules are loaded when first needed, as most sessions have no worktree.

export const ownedBy = ({repository, worktree}: Session): Owned | null =>
  worktree && repository !== null ? {repository, worktree} : null;

/** The fields of a session that is to have a worktree. It changes nothing, as the gate has yet to admit. */
export const planWorktreeFor = async (
  core: Core,
  session: Pick<Session, 'id' | 'title' | 'cwd' | 'claims'>,
  base: string | undefined,
): Promise<Pick<Session, 'worktree' | 'cwd' | 'branch' | 'claims'>> => {
  const {findSource, inWorktree, planWorktree} = await import('../git/plan.js');
  const {worktree, cwd} = planWorktree(await findSource(session.cwd, base), {...session, state: core.paths.state});
  return {worktree, cwd, branch: worktree.branch, claims: session.claims.map((claim) => inWorktree(worktree, claim))};
};

const planOf = ({worktree, repository, cwd, run}: Session): WorktreePlan | null => {
  if (!worktree || run > 1) return null;
  const checkout = locate(worktree.origin);
  if (checkout?.repository !== repository) {
    throw new ClawdError('git_failed', `${worktree.origin} is no longer a checkout of ${repository}.`);
  }
  return {worktree, cwd, checkout};
};

/** Makes an admitted session's worktree, if it is to have a new one, and gives the command for its window. */
export const prepareWorktree = async (
  core: Core,
  session: Session,
  command: string[],
): Promise<{command: string[]; warnings: Promise<string[]>}> => {
  const plan = planOf(session);
  if (!plan) {
    beginClaims(core, session);
    return {command, warnings: Promise.resolve([])};
  }
  const [{createWorktree}, {uncommittedWarning}] = await Promise.all([
    import('../git/worktree.js'),
    import('../git/plan.js'),
  ]);
  const creating = createWorktree(plan);
  const warnings = uncommittedWarning(plan.checkout).then((warning) => (warning ? [warning] : []));
  await creating;
  beginClaims(core, session);
  return {command: withSetUp(core, session, plan, command), warnings};
};

/** Removes the worktree of a session that never ran. */
export const discardWorktree = async (session: Session): Promise<void> => {
  const owned = ownedBy(session);
  if (owned && session.run === 1) await (await import('../git/worktree.js')).removeWorktree(owned, owned.worktree.base);
};

const reviewWorktree = async (core: Core, session: Session): Promise<Partial<Session>> => {
  const owned = ownedBy(session);
  if (!owned) return {};
  if (setUpFailed(core, session)) {
    await discardWorktree(session);
    return {worktree: null, branch: null, claims: []};
  }
  return {changes: await (await import('../git/diff.js')).changesOf(owned)};
};

/** What a session has changed, once none of its processes is left. It never fails. */
export const reviewWork = async (core: Core, session: Session): Promise<Partial<Session> & {unclaimed: string[]}> => {
  const orElse = <T>(work: Promise<T>, otherwise: T): Promise<T> =>
    work.catch((error: unknown) => {
      logFault(core, error);
      return otherwise;
    });
  const unclaimed = await orElse(unclaimedChanges(core, session), []);
  return {...(await orElse(reviewWorktree(core, session), {})), unclaimed};
};
