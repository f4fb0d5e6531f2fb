import fc from 'fast-check';

/** Checks a property with a fixed seed, so that a failure repeats. `SEED` tries another. */
export const holds = (t, property, numRuns = 300) =>
  t.notThrowsAsync(async () => fc.assert(property, {seed: Number(process.env.SEED ?? 20_270_102), numRuns}));

/** Text in which every kind of awkward character is common. */
export const awkwardText = fc
  .array(
    fc.oneof(
      fc.constantFrom(...'\\"\'$~#;%{}`- \n\r\t\u001B\u007F=', '#{', '#(', '--'),
      fc.string({unit: 'grapheme', maxLength: 3}),
    ),
    {maxLength: 12},
  )
  .map((parts) => parts.join(''));
