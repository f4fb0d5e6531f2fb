/** One argument of a control-mode command, which arrives exactly as given. */
export const quote = (argument: string): string =>
  `"${argument.replaceAll(/[\\"$~\u0000-\u001F\u007F]/g, (character) =>
    character < ' ' || character === '\u007F'
      ? `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`
      : `\\${character}`,
  )}"`;

/** One argument of the tmux program, which takes a semicolon at the end for the end of the command. */
export const asArgument = (argument: string): string => argument.replace(/;$/, String.raw`\;`);
