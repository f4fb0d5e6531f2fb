/** A key in tmux notation as people write it: `C-q` is Ctrl-Q. */
export const keyLabel = (key: string): string =>
  key
    .replace(/(?<=-)[a-z]$/, (letter) => letter.toUpperCase())
    .replace('C-', 'Ctrl-')
    .replace('M-', 'Alt-')
    .replace('S-', 'Shift-');
