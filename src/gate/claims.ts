import {contains, overlaps} from '../model/paths.js';
import type {Session} from '../model/session.js';

export type Conflict = {claim: string; holder: Session; held: string};

/** The first of `claims` that a live session stands in the way of. A part of an ancestor's claim is free to take. */
export const findConflict = (
  claims: readonly string[],
  live: readonly Session[],
  relation: (holder: Session) => 'ancestor' | 'descendant' | null,
): Conflict | null => {
  for (const claim of claims) {
    for (const holder of live) {
      const held = holder.claims.find((other) => overlaps(other, claim));
      if (held === undefined) continue;
      const related = relation(holder);
      if (related === 'ancestor' && holder.claims.some((other) => contains(other, claim))) continue;
      // A resumed session takes back the claims from which its live children took theirs.
      if (related === 'descendant') continue;
      return {claim, holder, held};
    }
  }
  return null;
};
