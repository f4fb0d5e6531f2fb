import {styleText} from 'node:util';
import {printable} from '../../model/text.js';

export type Colour = Parameters<typeof styleText>[0];

/** How text is shown: with colours and made safe for a terminal, or exactly as it is for a pipe or a model. */
export type Style = {paint: (colour: Colour, text: string) => string; body: (text: string) => string};

export const plainStyle: Style = {paint: (_, text) => text, body: (text) => text};

export const styleFor = ({isTTY}: NodeJS.WriteStream): Style => {
  if (!isTTY) return plainStyle;
  const colours = !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return {
    paint: colours ? (colour, text) => styleText(colour, text, {validateStream: false}) : plainStyle.paint,
    body: printable,
  };
};

/** Pads every column but the last, which is the only one that may hold colours or wide characters. */
export const table = (rows: string[][]): string[] => {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  return rows.map((row) =>
    row
      .map((cell, index) => (index === row.length - 1 ? cell : cell.padEnd(widths[index] ?? 0)))
      .join('  ')
      .trimEnd(),
  );
};

export const lines = (...parts: Array<string | string[] | false | null | undefined>): string =>
  parts
    .flat()
    .filter((part) => typeof part === 'string')
    .join('\n');
