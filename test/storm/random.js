import {createHash} from 'node:crypto';

/** Choices that depend on a seed alone. */
export const randomFrom = (seed) => {
  let draws = 0;
  const next = () => createHash('sha1').update(`${seed} ${draws++}`).digest().readUInt32LE() / 2 ** 32;
  const below = (limit) => Math.floor(next() * limit);
  const pick = (items) => items[below(items.length)];
  /** One of `[weight, item]` pairs. */
  const weighted = (pairs) => pick(pairs.flatMap(([weight, item]) => Array(weight).fill(item)));
  return {below, pick, weighted};
};
