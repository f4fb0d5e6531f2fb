import {renameSync, rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {sessionFolder} from '../../config/paths.js';
import type {Baseline} from '../../git/changed.js';
import {type Claimant, claimsFile} from '../../git/claims.js';
import {locate} from '../../git/locate.js';
import {contains} from '../../model/paths.js';
import type {Session} from '../../model/session.js';
import {readRecords} from '../../store/durable.js';
import {type Core, inBackground, logFault} from '../core.js';

const mostUnclaimed = 500;

const published = new WeakMap<Core, string>();

const publish = (core: Core): void => {
  const claimants: Claimant[] = core.store
    .live()
    .flatMap(({id, title, depth, claims}) => (claims.length > 0 ? {id, title, depth, claims} : []));
  const text = JSON.stringify(claimants);
  if (published.get(core) === text) return;
  const file = claimsFile(core.paths);
  if (claimants.length === 0) rmSync(file, {force: true});
  else {
    writeFileSync(`${file}.new`, text, {mode: 0o600});
    renameSync(`${file}.new`, file);
  }
  published.set(core, text);
};

/** Keeps the list that the edit hook reads in step with the live sessions. */
export const publishClaims = (core: Core): void => {
  const update = (): void => {
    try {
      publish(core);
    } catch (error) {
      logFault(core, error);
    }
  };
  update();
  core.store.subscribe(update);
};

type Baselines = {since: number; taken: Baseline[]};

const baselinesFile = ({paths}: Core, {id, run}: Session): string =>
  path.join(sessionFolder(paths, id), `baselines-${run}.json`);

const taking = new Map<string, Promise<void>>();

const recordBaselines = async (core: Core, session: Session): Promise<void> => {
  // A worktree's files are all newer than its session.
  const since = Date.now();
  const checkouts = new Map(session.claims.flatMap((claim) => locate(claim) ?? []).map((each) => [each.top, each]));
  // Starting a process blocks this one for a moment, so the dispatch is answered first.
  await sleep(30);
  if (!core.store.get(session.id)) return;
  const {takeBaseline} = await import('../../git/changed.js');
  const taken = await Promise.all([...checkouts.values()].map((each) => takeBaseline(each, since)));
  writeFileSync(baselinesFile(core, session), JSON.stringify({since, taken} satisfies Baselines));
};

/** Called before a session's window opens. Nothing waits for the baseline. */
export const beginClaims = (core: Core, session: Session): void => {
  if (session.claims.length === 0) return;
  publish(core);
  const work = recordBaselines(core, session).finally(() => taking.delete(session.id));
  taking.set(session.id, work);
  inBackground(core, work);
};

/** The files that changed while a session with claims ran and that no session had claimed, from its own folder. */
export const unclaimedChanges = async (core: Core, session: Session): Promise<string[]> => {
  if (session.claims.length === 0) return [];
  await taking.get(session.id);
  const {since = 0, taken = []} = readRecords<Baselines>(baselinesFile(core, session))[0] ?? {};
  const {changedSince} = await import('../../git/changed.js');
  const changed = await Promise.all(taken.map((baseline) => changedSince(baseline, since)));
  const claims = core.store
    .all()
    .flatMap(({life, claims: own}) => (life.state === 'ended' && life.endedAt < since ? [] : own));
  return changed
    .flat()
    .filter((file) => !claims.some((claim) => contains(claim, file)))
    .slice(0, mostUnclaimed)
    .map((file) => path.relative(session.cwd, file));
};
