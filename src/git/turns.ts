const lastInLine = new Map<string, Promise<unknown>>();

/** Runs the tasks that share a key one after another. */
export const inTurn = <T>(key: string, task: () => Promise<T>): Promise<T> => {
  const result = (lastInLine.get(key) ?? Promise.resolve()).then(task);
  const leave = (): void => {
    if (lastInLine.get(key) === settled) lastInLine.delete(key);
  };
  const settled: Promise<void> = result.then(leave, leave);
  lastInLine.set(key, settled);
  return result;
};
