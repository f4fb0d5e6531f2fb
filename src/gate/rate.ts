/** The tickets that still count at `now`. */
export const inWindow = (tickets: readonly number[], window: number, now: number): number[] =>
  tickets.filter((at) => at > now - window);

/** Whole seconds until one more ticket fits, or 0 if it fits now. */
export const secondsToWait = (tickets: readonly number[], limit: number, window: number, now: number): number => {
  if (tickets.length < limit) return 0;
  const blocking = inWindow(tickets, window, now)
    .sort((left, right) => left - right)
    .at(-limit);
  return blocking === undefined ? 0 : Math.ceil((blocking + window - now) / 1000);
};
