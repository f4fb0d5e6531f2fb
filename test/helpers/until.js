import {setTimeout as sleep} from 'node:timers/promises';

/** Gives the first truthy value of `check`. If none comes, it fails with the check's source or its last error. */
export const until = async (check, timeout = 30_000) => {
  const giveUpAt = Date.now() + timeout;
  for (let pause = 5; ; pause = Math.min(pause * 1.5, 100)) {
    let cause;
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > giveUpAt) throw new Error(`Never came true: ${check}`, {cause});
    await sleep(pause);
  }
};
