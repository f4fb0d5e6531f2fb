import {locate} from '../git/locate.js';
import type {WorktreePlan} from '../git/plan.js';
import {ClawdError} from '../model/errors.js';
import type {Session} from '../model/session.js';
import type {Core} from './core.js';

// The git modules are loaded when first needed, as most sessions have no worktree.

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

const planOf = ({worktree, cwd, run}: Session): WorktreePlan | null => {
  if (!worktree || run > 1) return null;
  const checkout = locate(worktree.origin);
  if (!checkout) throw new ClawdError('git_failed', `${worktree.origin} is no longer a git checkout.`);
  return {worktree, cwd, checkout};
};

/** Makes an admitted session's worktree, if it is to have a new one, and gives the command for its window. */
export const prepareWorktree = async (
  _core: Core,
  session: Session,
  command: string[],
): Promise<{command: string[]; warnings: Promise<string[]>}> => {
  const plan = planOf(session);
  if (!plan) return {command, warnings: Promise.resolve([])};
  const [{createWorktree}, {uncommittedWarning}] = await Promise.all([
    import('../git/worktree.js'),
    import('../git/plan.js'),
  ]);
  await createWorktree(plan);
  return {command, warnings: uncommittedWarning(plan.checkout).then((warning) => (warning ? [warning] : []))};
};

/** Removes the worktree of a session that never ran. */
export const discardWorktree = async ({worktree, repository, run}: Session): Promise<void> => {
  if (!worktree || repository === null || run > 1) return;
  await (await import('../git/worktree.js')).removeWorktree({repository, worktree}, worktree.base);
};

/** What a session has changed, once none of its processes is left. It never fails. */
export const reviewWork = async (_core: Core, session: Session): Promise<Partial<Session> & {unclaimed: string[]}> => ({
  changes: session.changes,
  unclaimed: [],
});
