export type ControlOutput =
  /** What one of our own commands printed. */
  {kind: 'answer'; ok: boolean; lines: string[]} | {kind: 'notification'; name: string; words: string[]};

/** Gives a function that takes control mode's lines one by one, and returns whatever each completes. */
export const controlParser = (): ((line: string) => ControlOutput | null) => {
  let block: {stamp: string; lines: string[]} | null = null;
  return (line) => {
    if (block) {
      // A captured screen can hold lines that look like tmux's own, so the whole stamp must match.
      const {stamp, lines} = block;
      const ok = line === `%end ${stamp}`;
      if (!ok && line !== `%error ${stamp}`) {
        lines.push(line);
        return null;
      }
      block = null;
      // Blocks flagged 0 come from the attach itself and from hooks.
      return stamp.endsWith(' 1') ? {kind: 'answer', ok, lines} : null;
    }
    const [name = '', ...words] = line.split(' ');
    if (name === '%begin') block = {stamp: words.join(' '), lines: []};
    return name.startsWith('%') && !block ? {kind: 'notification', name: name.slice(1), words} : null;
  };
};
