import {fstatSync} from 'node:fs';
import {styleText} from 'node:util';
import {printable} from '../../model/text.js';

export type Colour = Parameters<typeof styleText>[0];

/** How text is shown: with colours and made safe for a terminal, or exactly as it is for a pipe or a model. */
export type Style = {paint: (colour: Colour, text: string) => string; body: (text: string) => string};

export const plainStyle: Style = {paint: (_, text) => text, body: (text) => text};

/** The first test spares a pipe the setting up of its stream. */
export const isTerminal = (name: 'stdout' | 'stderr'): boolean =>
  fstatSync(name === 'stdout' ? 1 : 2).isCharacterDevice() && process[name].isTTY;

export const styleFor = (name: 'stdout' | 'stderr' = 'stdout'): Style => {
  if (!isTerminal(name)) return plainStyle;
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
