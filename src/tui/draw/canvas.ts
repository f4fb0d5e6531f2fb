import type {Command} from '../commands.js';
import {isNarrow} from './cells.js';
import {fit, gap, restyle, slice, type Line, type Size} from './line.js';

export type Area = Size & {x: number; y: number};

/** What the wheel does over a pane. */
export type Wheel = (by: number) => Command;

export type Canvas = {
  begin: (size: Size) => void;
  place: (area: Area, lines: Line[], wheel?: Wheel) => void;
  /** Fades all that has been placed, and takes it out of the mouse's reach. */
  veil: () => void;
  /** What must be written to turn the last frame into this one. */
  finish: (colour: boolean) => string;
  /** Makes the next frame a whole one. */
  forget: () => void;
  at: (x: number, y: number) => {click?: Command; wheel?: Wheel};
};

const csi = '\u001B[';

const encode = (line: Line, colour: boolean): string => {
  let output = '';
  let pen = '';
  let x = 0;
  for (const {text, width, style} of line) {
    if (width === 0) continue;
    const wanted = colour ? style.colour : style.mono;
    if (wanted !== pen) output += `${csi}0${wanted}m`;
    pen = wanted;
    x += width;
    // Terminals disagree on the width of some emoji. Naming the next column keeps the rest of the row in line.
    output += isNarrow(text) ? text : `${csi}${width}X${text}${csi}${x + 1}G`;
  }
  return pen === '' ? output : `${output}${csi}0m`;
};

// Writing over half of a wide character makes tmux blank the cell before it, so such a row is erased first.
const erasing = (old: string | undefined): string => (old === undefined || /\u001B\[\d+X/.test(old) ? `${csi}K` : '');

const caretIn = (rows: Line[]): string => {
  for (const [y, row] of rows.entries()) {
    let x = 0;
    for (const part of row) {
      if (part.caret) return `${csi}${y + 1};${x + 1}H${csi}?25h`;
      x += part.width;
    }
  }
  return '';
};

/**
 * The screen as rows of spans. Ink lays the panes out, and they are painted here: Ink's own painter makes an object
 * of every cell in every frame and keeps every string that it has measured, on the event loop that serves the gate.
 */
export const createCanvas = (): Canvas => {
  let width = 0;
  let rows: Line[] = [];
  let wheels: Array<{area: Area; wheel: Wheel}> = [];
  let shown: string[] = [];
  let shownCaret = '';
  return {
    begin(size) {
      if (size.width !== width || size.height !== rows.length) shown = [];
      width = size.width;
      rows = Array.from({length: size.height}, () => [gap(width)]);
      wheels = [];
    },
    place(area, lines, wheel) {
      const room = Math.min(area.width, width - area.x);
      if (room <= 0 || area.x < 0) return;
      if (wheel) wheels.push({area, wheel});
      for (let index = 0; index < area.height; index++) {
        const row = rows[area.y + index];
        if (!row) continue;
        const line = fit(lines[index] ?? [], room);
        rows[area.y + index] = [...slice(row, 0, area.x), ...line, ...slice(row, area.x + room, width)];
      }
    },
    veil() {
      rows = rows.map((row) => restyle(row, 'rule').map((part) => ({...part, click: undefined, caret: undefined})));
      wheels = [];
    },
    finish(colour) {
      const next = rows.map((row) => encode(row, colour));
      const changes = next
        .map((row, y) => (row === shown[y] ? '' : `${csi}${y + 1}H${erasing(shown[y])}${row}`))
        .join('');
      const caret = caretIn(rows);
      const same = changes === '' && caret === shownCaret;
      shown = next;
      shownCaret = caret;
      return same ? '' : `${csi}?25l${changes}${caret}`;
    },
    forget() {
      shown = [];
    },
    at: (x, y) => ({
      click: slice(rows[y] ?? [], x, x + 1)[0]?.click,
      wheel: wheels.findLast(
        ({area}) => x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height,
      )?.wheel,
    }),
  };
};
