import stringWidth from 'string-width';

// Latin, punctuation, arrows, boxes and shapes: all that clawd draws itself, and most of what agents print.
// Splitting these into graphemes would be the largest cost of a frame.
const oneCellEach = /^[ -~¡-¬®-˿‐-‧←-⋿⎿⏎⏸⏺─-◼✓-✘❯]*$/;

export const isNarrow = (text: string): boolean => oneCellEach.test(text);

const known = new Map<string, number>();

/** How many cells printable text takes. */
export const widthOf = (text: string): number => {
  if (isNarrow(text)) return text.length;
  let width = known.get(text);
  if (width === undefined) {
    if (known.size >= 2000) known.clear();
    width = stringWidth(text);
    known.set(text, width);
  }
  return width;
};

let segmenter: Intl.Segmenter | undefined;

export const graphemes = (text: string): string[] =>
  isNarrow(text) ? text.split('') : Array.from((segmenter ??= new Intl.Segmenter()).segment(text), (g) => g.segment);

/** The longest start of the text that fits in `width` cells. */
export const head = (text: string, width: number): string => {
  if (width <= 0) return '';
  if (isNarrow(text.slice(0, width + 1))) return text.slice(0, width);
  let end = 0;
  let left = width;
  // The slice bounds the work on a very long line.
  for (const grapheme of graphemes(text.slice(0, width * 4 + 32))) {
    left -= widthOf(grapheme);
    if (left < 0) break;
    end += grapheme.length;
  }
  return text.slice(0, end);
};

/** Breaks one line into rows, after a space where it can. The rows joined are the line again. */
export const breakLine = (text: string, width: number): string[] => {
  const rows: string[] = [];
  let rest = text;
  do {
    const fitting = head(rest, width) || (graphemes(rest.slice(0, 32))[0] ?? '');
    const space = fitting.length < rest.length ? fitting.lastIndexOf(' ') : -1;
    const row = space > 0 ? fitting.slice(0, space + 1) : fitting;
    rows.push(row);
    rest = rest.slice(row.length);
  } while (rest !== '');
  return rows;
};
