/** Asks at the terminal, and gives the first letter of the answer; "n" if there is none. */
export const askLetter = async (question: string): Promise<string> => {
  const reader = (await import('node:readline/promises')).createInterface({
    input: process.stdin,
    output: process.stderr,
  });
  const left = new Promise<string>((resolve) => reader.once('close', () => resolve('')));
  const [letter = 'n'] = (await Promise.race([reader.question(`${question} `).catch(() => ''), left]))
    .trim()
    .toLowerCase();
  reader.close();
  return letter;
};
