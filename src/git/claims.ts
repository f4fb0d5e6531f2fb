import path from 'node:path';
import type {Paths} from '../config/paths.js';
import {contains} from '../model/paths.js';
import type {Session} from '../model/session.js';
import {locate} from './locate.js';

/** A live session that has claims. */
export type Claimant = Pick<Session, 'id' | 'title' | 'depth' | 'claims'>;

/** Lists the claimants for the edit hook. It exists only while there is one, so most edits start no process. */
export const claimsFile = ({state}: Paths): string => path.join(state, 'claims');

const inSameRepository = (claim: string, file: string): boolean => {
  const checkout = locate(claim);
  return checkout !== null && (contains(checkout.top, file) || locate(file)?.repository === checkout.repository);
};

/** Why a session may not edit a file, in words for its model, or null if it may. */
export const refuseEdit = (claimants: readonly Claimant[], editor: string | undefined, file: string): string | null => {
  // Where a child has taken part of an ancestor's claim, that part is the child's.
  const [holder] = claimants
    .filter(({claims}) => claims.some((claim) => contains(claim, file)))
    .sort((left, right) => right.depth - left.depth);
  if (holder && holder.id === editor) return null;
  if (holder) {
    return (
      `${file} is claimed by clawd session ${holder.id} (${JSON.stringify(holder.title)}) until it ends, so it was not edited. ` +
      'Go on with your other work, and say in your result what this file needs.'
    );
  }
  const own = claimants.find(({id}) => id === editor)?.claims ?? [];
  if (!own.some((claim) => inSameRepository(claim, file))) return null;
  return (
    `${file} is outside this session's claim (${own.join(', ')}), so it was not edited. ` +
    'Keep to the claim, and say in your result what else needs changing.'
  );
};
