import type {Usage} from './session.js';

/** Dollars per million tokens. Cached tokens cost what input does, unless they have prices of their own. */
export type Price = {input: number; output: number; cacheRead?: number; cacheWrite?: number};

/** With a cost from the user's price, where the agent reported none. */
export const priced = (usage: Usage, price: Price | undefined): Usage => {
  if (usage.cost !== null || !price) return usage;
  const {input, output, cacheRead = input, cacheWrite = input} = price;
  const cost =
    usage.input * input + usage.output * output + usage.cacheRead * cacheRead + usage.cacheWrite * cacheWrite;
  return {...usage, cost: cost / 1e6};
};

/** Null for no parts. One part of unknown cost makes the whole cost unknown. */
export const sumUsage = (parts: readonly Usage[]): Usage | null =>
  parts.reduce<Usage | null>(
    (sum, part) =>
      sum
        ? {
            input: sum.input + part.input,
            output: sum.output + part.output,
            cacheRead: sum.cacheRead + part.cacheRead,
            cacheWrite: sum.cacheWrite + part.cacheWrite,
            cost: sum.cost === null || part.cost === null ? null : sum.cost + part.cost,
          }
        : part,
    null,
  );
