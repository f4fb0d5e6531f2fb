import {printable} from '../../model/text.js';
import type {Command} from '../commands.js';
import {breakLine, head, widthOf} from './cells.js';
import {theme, type Style, type Tone} from './theme.js';

export type Span = {text: string; width: number; style: Style; click?: Command; caret?: true};
export type Line = Span[];
export type Size = {width: number; height: number};

/** Every character on the screen passes through here, so no view can let a control sequence out. */
export const styled = (raw: string, style: Style): Span => {
  const text = /[^ -~─-◼]/.test(raw) ? printable(raw).replaceAll(/[\t\n]/g, ' ') : raw;
  return {text, width: widthOf(text), style};
};

export const span = (text: string, tone: Tone = 'plain'): Span => styled(text, theme[tone]);

export const gap = (width: number): Span => {
  const cells = Math.max(0, width);
  return {text: ' '.repeat(cells), width: cells, style: theme.plain};
};

export const lineWidth = (line: Line): number => line.reduce((sum, part) => sum + part.width, 0);

export const clickable = (line: Line, click: Command): Line => line.map((part) => ({...part, click}));

export const restyle = (line: Line, tone: Tone): Line => line.map((part) => ({...part, style: theme[tone]}));

/** The cells from `from` up to `to`. Half of a wide character becomes a space. */
export const slice = (line: Line, from: number, to: number): Line => {
  const parts: Line = [];
  let x = 0;
  for (const part of line) {
    const start = Math.max(0, from - x);
    const width = Math.min(part.width, to - x) - start;
    x += part.width;
    if (width <= 0) continue;
    if (width === part.width) {
      parts.push(part);
      continue;
    }
    let skipped = head(part.text, start);
    const split = widthOf(skipped) < start;
    if (split) skipped = head(part.text, start + 1);
    const text = head((split ? ' ' : '') + part.text.slice(skipped.length), width);
    parts.push({...part, text: text + ' '.repeat(width - widthOf(text)), width});
  }
  return parts;
};

/** At most `width` cells, with an ellipsis if something was cut. */
export const shorten = (line: Line, width: number): Line => {
  if (lineWidth(line) <= width) return line;
  const kept = slice(line, 0, width - 1);
  return width > 0 ? [...kept, {...(kept.at(-1) ?? gap(1)), text: '…', width: 1}] : [];
};

/** Exactly `width` cells. */
export const fit = (line: Line, width: number): Line => {
  const spare = width - lineWidth(line);
  return spare > 0 ? [...line, gap(spare)] : shorten(line, width);
};

export const alignRight = (line: Line, width: number): Line => fit([gap(width - lineWidth(line)), ...line], width);

/** One part at each end. The left one gives way. */
export const spread = (left: Line, right: Line, width: number): Line => [
  ...fit(left, Math.max(0, width - lineWidth(right))),
  ...right,
];

type Maybe<T> = T | false | null | undefined | '' | 0;

/** The parts that are there, with a separator between them. */
export const join = (parts: Array<Maybe<Line | Span>>, separator: Span = span(' · ', 'muted')): Line =>
  parts
    .filter((part): part is Line | Span => Boolean(part))
    .flatMap((part, index) => (index > 0 ? [separator, part].flat() : part));

/** The lines of text that is not ours, made safe. */
export const textLines = (text: string): string[] => printable(text).replaceAll('\t', '    ').split('\n');

export const paragraph = (text: string, width: number, tone: Tone = 'plain'): Line[] =>
  textLines(text).flatMap((line) => breakLine(line, width).map((row) => [span(row, tone)]));

/** Lines with a label before the first, and as much space before the others. */
export const hanging = (label: Line, lines: Line[]): Line[] =>
  lines.map((line, index) => [...(index === 0 ? label : [gap(lineWidth(label))]), ...line]);
