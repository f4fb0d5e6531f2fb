import {fit, gap, lineWidth, shorten, span, type Line, type Size} from './line.js';
import type {Tone} from './theme.js';

/** Which part of a longer text is in view. */
export type Window = {top: number; shown: number; total: number};

type Trim = {title?: Line; corner?: Line; foot?: Line; tone?: Tone; window?: Window};

/** The room inside a panel. */
export const inside = ({width, height}: Size): Size => ({
  width: Math.max(1, width - 4),
  height: Math.max(0, height - 2),
});

const padded = (line: Line): Line => (line.length > 0 ? [gap(1), ...line, gap(1)] : []);

const edge = (ends: string, left: Line, right: Line, width: number, tone: Tone): Line => {
  const last = padded(shorten(right, width - 6));
  const first = padded(shorten(left, width - 7 - lineWidth(last)));
  const rule = '─'.repeat(Math.max(0, width - 4 - lineWidth(first) - lineWidth(last)));
  return [span(`${ends[0]}─`, tone), ...first, span(rule, tone), ...last, span(`─${ends[1]}`, tone)];
};

const thumb = (window: Window | undefined, height: number): [number, number] => {
  if (!window || window.total <= window.shown) return [0, 0];
  const length = Math.max(1, Math.round((height * window.shown) / window.total));
  const start = Math.round(((height - length) * window.top) / (window.total - window.shown));
  return [start, start + length];
};

/** Lines in a rounded border, which carries the titles and the scroll bar. */
export const panel = (size: Size, lines: Line[], trim: Trim): Line[] => {
  const {title = [], corner = [], foot = [], tone = 'rule'} = trim;
  const {width, height} = inside(size);
  const [from, to] = thumb(trim.window, height);
  const [left, right, bar] = [span('│ ', tone), span(' │', tone), span(' ┃', 'accent')];
  return [
    edge('╭╮', title, corner, size.width, tone),
    ...Array.from({length: height}, (_, y) => [left, ...fit(lines[y] ?? [], width), y >= from && y < to ? bar : right]),
    edge('╰╯', [], foot, size.width, tone),
  ];
};

/** A block of lines in the middle of an area. */
export const centred = (lines: Line[], {width, height}: Size): Line[] => {
  const margin = gap(Math.floor((width - Math.max(0, ...lines.map(lineWidth))) / 2));
  const above = Array.from({length: Math.max(0, Math.floor((height - lines.length) / 2))}, (): Line => []);
  return [...above, ...lines.map((line) => [margin, ...line])];
};
