/** Lets a script use the helpers that are written for ava's `t.teardown`. */
export const withTeardown = async (work) => {
  const steps = [];
  try {
    return await work({teardown: (step) => steps.push(step)});
  } finally {
    for (const step of steps.reverse()) await step();
  }
};
