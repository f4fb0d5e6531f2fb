const ignore = (): void => {};

/** Runs `task` one at a time. Calls that arrive before a run begins share it, so each is covered by a later run. */
export const batched = (task: () => Promise<void>): (() => Promise<void>) => {
  let running: Promise<void> = Promise.resolve();
  let next: Promise<void> | null = null;
  return () => {
    next ??= running.then(() => {
      next = null;
      const run = task();
      running = run.catch(ignore);
      return run;
    });
    return next;
  };
};
