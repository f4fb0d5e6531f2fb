import {styled, type Line} from './line.js';
import type {Style} from './theme.js';

type Pen = {text: string; ground: string; marks: Set<number>};

const freshPen = (): Pen => ({text: '', ground: '', marks: new Set()});

// Bold, dim, italic, underline, inverse and strike-through. Blinking and hidden text are not passed on.
const marks = new Set([1, 2, 3, 4, 7, 9]);

const apply = (pen: Pen, parameters: string): void => {
  const codes = parameters.split(';');
  while (codes.length > 0) {
    const [code = 0, ...details] = (codes.shift() ?? '').split(':').map(Number);
    let value = `;${code}`;
    if (code === 38 || code === 48 || code === 58) {
      const [mode, ...rest] = details.length > 0 ? details : codes.splice(0, codes[0] === '5' ? 2 : 4).map(Number);
      const parts = rest.slice(-3).map((part) => part & 255);
      if (parts.length !== (mode === 5 ? 1 : 3) || (mode !== 5 && mode !== 2)) continue;
      value += `;${mode};${parts.join(';')}`;
    }
    if (code === 0) Object.assign(pen, freshPen());
    else if (marks.has(code) && details[0] !== 0) pen.marks.add(code);
    else if (code === 4) pen.marks.delete(4);
    else if (code === 22) for (const mark of [1, 2]) pen.marks.delete(mark);
    else if (code > 22 && code < 30) pen.marks.delete(code - 20);
    else if ((code >= 30 && code <= 39) || (code >= 90 && code <= 97)) pen.text = code === 39 ? '' : value;
    else if ((code >= 40 && code <= 49) || (code >= 100 && code <= 107)) pen.ground = code === 49 ? '' : value;
  }
};

const styleOf = (pen: Pen): Style => {
  const mono = [...pen.marks].map((mark) => `;${mark}`).join('');
  return {colour: mono + pen.text + pen.ground, mono};
};

/** The lines of a captured screen. Colours are read and written anew; every other control sequence is dropped. */
export const parseScreen = (screen: string): Line[] => {
  const pen = freshPen();
  let style = styleOf(pen);
  return screen.split('\n').map((row) => {
    const line: Line = [];
    for (const [index, part] of row.split(/\u001B\[([\d;:]*)m/).entries()) {
      if (index % 2 === 1) {
        apply(pen, part);
        style = styleOf(pen);
      } else if (part !== '') line.push(styled(part.replaceAll('\t', '    '), style));
    }
    return line;
  });
};
