import {ClawdError} from '../model/errors.js';
import type {Environment} from '../model/session.js';
import {makeCommit, mergingIn, stillInConflict, unsettled} from './leftovers.js';
import {checkoutsOf} from './locate.js';
import {type Git, gitAt, gitFailure, isAncestor} from './run.js';
import {stageAll, withSnapshot} from './snapshot.js';
import {changedBetween, nameFiles, unmerged} from './status.js';
import {busyError, inTheWay, openTarget, operationIn} from './target.js';
import {squashTrailer, treeOf, trialMerge, wasMerged} from './trial.js';
import {inTurn} from './turns.js';
import {headOf, openWork, type Work} from './work.js';
import type {Owned} from './worktree.js';

export type MergeRequest = {
  title: string;
  check?: boolean;
  squash?: boolean;
  resolve?: boolean;
  /** Who commits, and how to reach their signing key. */
  identity?: Environment;
};

export type Merged = {
  status: 'merged' | 'would_merge' | 'nothing' | 'resolving';
  into: string;
  /** What the session had left uncommitted. */
  committed: string[];
  /** With `resolving`, the files to settle. */
  conflicts: string[];
};

type Job = MergeRequest & {owned: Owned; work: Work; into: string; targetTip: string};

/** The session's whole work as one commit, and the git that can see it. */
type Tip = {repo: Git; commit: string; committed: string[]};

const conflictError = ({owned, into}: Job, files: string[]): ClawdError =>
  new ClawdError(
    'merge_conflict',
    `${owned.worktree.branch} conflicts with ${into} in ${nameFiles(files) || 'a renamed folder'}. ${into} is unchanged. Add --resolve to have the session settle it.`,
  );

const setUpConflict = async ({work, owned, targetTip}: Job): Promise<string[]> => {
  if (!work.files)
    throw new ClawdError('not_found', `${owned.worktree.path} has gone, so the conflict cannot be set up there.`);
  // It makes no commit, but git wants a name all the same.
  const git = work.files.git.with({GIT_COMMITTER_NAME: 'clawd', GIT_COMMITTER_EMAIL: 'clawd@localhost'}, [
    ['diff.ignoreSubmodules', 'dirty'],
  ]);
  const ran = await git.attempt([
    'merge',
    '--no-commit',
    '--no-ff',
    '--no-autostash',
    '--no-verify-signatures',
    targetTip,
  ]);
  if (!mergingIn(work.files.checkout)) throw gitFailure('Setting up the conflict', ran);
  return unmerged(git);
};

const land = async (job: Job, {repo, commit, committed}: Tip): Promise<Merged> => {
  const {owned, into, targetTip, title} = job;
  const result = (status: Merged['status'], conflicts: string[] = []): Merged => ({status, into, committed, conflicts});
  if (commit === owned.worktree.base || (await wasMerged(repo, commit, targetTip))) return result('nothing');

  const {tree, conflicts} = await trialMerge(repo, targetTip, commit);
  if (conflicts && job.resolve && !job.check) return result('resolving', await setUpConflict(job));
  if (conflicts) throw conflictError(job, conflicts);
  if (job.squash && tree === (await treeOf(repo, targetTip))) return result('nothing');

  const target = await openTarget(owned.repository, into);
  const blocking = target ? await inTheWay(target, repo, targetTip, tree) : [];
  if (blocking.length > 0) {
    throw new ClawdError(
      'merge_conflict',
      `The merge would overwrite local changes in ${target?.top}: ${nameFiles(blocking)}. Nothing there was changed. Commit or stash them first.`,
    );
  }
  if (job.check) return result('would_merge');

  let merged = commit;
  if (job.squash) {
    const subjects = await repo([
      'log',
      '--no-show-signature',
      '--reverse',
      '--no-merges',
      '--format=- %s',
      `${targetTip}..${commit}`,
      '--',
    ]);
    merged = await makeCommit(repo, tree, [targetTip], `${title}\n\n${subjects}\n\n${squashTrailer(commit)}`);
  } else if (!(await isAncestor(repo, targetTip, commit))) {
    merged = await makeCommit(repo, tree, [targetTip, commit], `Merge ${owned.worktree.branch}: ${title}`);
  }
  // Either way the branch moves only from the commit that the merge was made for.
  const flags = [
    '--ff-only',
    '--no-squash',
    '--quiet',
    '--no-autostash',
    '--no-overwrite-ignore',
    '--no-verify-signatures',
  ];
  await (target
    ? target.git(['merge', ...flags, merged])
    : repo(['update-ref', '-m', `merge ${owned.worktree.branch}`, `refs/heads/${into}`, merged, targetTip]));
  return result('merged');
};

const mergeWork = async (job: Job): Promise<Merged> => {
  const {work, owned, into} = job;
  const head = headOf(work, owned);
  // The main checkout's .gitattributes say how each file merges.
  const main = checkoutsOf(owned.repository).find(({top}) => top === owned.repository);
  const repo = (main ? gitAt(main) : work.repo).with(job.identity ?? {});
  if (work.branchTip && !(await isAncestor(repo, work.branchTip, head))) {
    throw new ClawdError(
      'wrong_state',
      `${owned.worktree.path} has left ${owned.worktree.branch}, and each has commits that the other lacks. Check out there what you want merged, on that branch.`,
    );
  }
  if (!work.files) return land(job, {repo, commit: head, committed: []});

  const {checkout, git} = work.files;
  const other = mergingIn(checkout);
  if (!other && operationIn(checkout)) throw busyError(checkout);
  const conflicts = other ? await unsettled(git, head, other) : [];
  if (conflicts.length > 0 && job.resolve && !job.check) return {status: 'resolving', into, committed: [], conflicts};
  if (conflicts.length > 0) throw stillInConflict(conflicts, checkout.top);

  const commitTree = async (sees: Git, tree: string): Promise<Tip> => {
    const committed = await changedBetween(sees, head, tree);
    if (committed.length === 0 && !other) return {repo: sees, commit: head, committed};
    const message = other ? `Merge ${into} into ${owned.worktree.branch}` : job.title;
    return {repo: sees, commit: await makeCommit(sees, tree, other ? [head, other] : [head], message), committed};
  };
  if (job.check) {
    const unsigned = repo.with({}, [['commit.gpgSign', 'false']]);
    return withSnapshot(git, checkout, async (tree, env) => land(job, await commitTree(unsigned.with(env), tree)));
  }

  await stageAll(git);
  const tip = await commitTree(repo, await git(['write-tree']));
  if (tip.commit !== head) await git(['update-ref', '-m', 'commit: left uncommitted', 'HEAD', tip.commit, head]);
  if (other) await git(['merge', '--quit']);
  return land(job, tip);
};

/**
 * Commits what a session left, and merges its work into the branch that it came from. The merge is worked out apart
 * from any checkout, so the target either moves to the finished result or is not touched.
 */
export const mergeWorktree = (owned: Owned, request: MergeRequest): Promise<Merged> =>
  inTurn(`merge ${owned.repository}`, async () => {
    const {target: into, branch} = owned.worktree;
    const work = await openWork(owned, 'main');
    if (into === null || work.targetTip === null) {
      const cause = into === null ? 'came from a detached HEAD' : `came from ${into}, which no longer exists`;
      throw new ClawdError('wrong_state', `${branch} ${cause}. Merge it where you want it with git.`);
    }
    return mergeWork({...request, owned, work, into, targetTip: work.targetTip});
  });
