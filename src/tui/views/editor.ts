import {breakLine, graphemes} from '../draw/cells.js';
import {span, type Line, type Size} from '../draw/line.js';
import type {Editor} from '../editor.js';

const withCaret = (text: string, at: number, tone: 'plain' | 'muted' = 'plain'): Line => {
  const [under = ' '] = graphemes(text.slice(at, at + 32));
  return [
    span(text.slice(0, at), tone),
    {...span(under, tone), caret: true},
    span(text.slice(at + under.length), tone),
  ];
};

// Only the text near the caret can be in view, so a pasted megabyte costs no more than a page.
const reach = 3000;

/** The rows around the caret, at most `height` of them. */
export const editorLines = (editor: Editor, {width, height}: Size, focused: boolean, hint: string = ''): Line[] => {
  if (editor.text === '') return [focused ? withCaret(hint, 0, 'muted') : [span(hint, 'muted')]];
  const start = Math.max(0, Math.floor(editor.at / reach - 1) * reach);
  const rows: Array<{text: string; offset: number}> = [];
  let caretRow = 0;
  let offset = start;
  for (const line of editor.text.slice(start, editor.at + reach).split('\n')) {
    for (const row of breakLine(line, width - 1)) {
      // At a break the caret belongs to the later row, which is seen last.
      if (editor.at >= offset) caretRow = rows.length;
      rows.push({text: row, offset});
      offset += row.length;
    }
    offset += 1;
  }
  const top = Math.max(0, caretRow + 1 - height);
  return rows
    .slice(top, top + height)
    .map((row, index) =>
      focused && top + index === caretRow ? withCaret(row.text, editor.at - row.offset) : [span(row.text)],
    );
};
