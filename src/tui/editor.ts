import {printable} from '../model/text.js';
import {graphemes} from './draw/cells.js';
import type {Input} from './input.js';

/** Text being typed, and the index of the caret in it. */
export type Editor = {text: string; at: number};

export const editorOf = (text: string = ''): Editor => ({text, at: text.length});

const before = ({text, at}: Editor): number =>
  at - (graphemes(text.slice(Math.max(0, at - 32), at)).at(-1)?.length ?? 0);
const after = ({text, at}: Editor): number => at + (graphemes(text.slice(at, at + 32))[0]?.length ?? 0);
const lineStart = ({text, at}: Editor): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);
const lineEnd = ({text, at}: Editor): number => (text.includes('\n', at) ? text.indexOf('\n', at) : text.length);
const wordEnd = ({text, at}: Editor): number => at + (/^\s*\S*/.exec(text.slice(at))?.[0].length ?? 0);

const wordStart = ({text, at}: Editor): number => {
  let start = text.slice(0, at).trimEnd().length;
  while (start > 0 && /\S/.test(text.charAt(start - 1))) start--;
  return start;
};

const sameColumn = (editor: Editor, inLine: number): number => {
  const other = {text: editor.text, at: inLine};
  const at = Math.min(lineStart(other) + editor.at - lineStart(editor), lineEnd(other));
  return /[\uDC00-\uDFFF]/.test(editor.text.charAt(at)) ? at - 1 : at;
};

const above = (editor: Editor): number =>
  lineStart(editor) > 0 ? sameColumn(editor, lineStart(editor) - 1) : editor.at;
const below = (editor: Editor): number =>
  lineEnd(editor) < editor.text.length ? sameColumn(editor, lineEnd(editor) + 1) : editor.at;

type Targets = Record<string, (editor: Editor) => number>;

const moves: Targets = {
  Left: before,
  'C-b': before,
  Right: after,
  'C-f': after,
  Up: above,
  Down: below,
  Home: lineStart,
  'C-a': lineStart,
  End: lineEnd,
  'C-e': lineEnd,
  'M-b': wordStart,
  'C-Left': wordStart,
  'M-Left': wordStart,
  'M-f': wordEnd,
  'C-Right': wordEnd,
  'M-Right': wordEnd,
};

const cuts: Targets = {
  Backspace: before,
  Delete: after,
  'C-d': after,
  'C-w': wordStart,
  'M-Backspace': wordStart,
  'M-d': wordEnd,
  'C-u': lineStart,
  'C-k': lineEnd,
};

const newLineKeys = new Set(['C-j', 'S-Enter', 'M-Enter']);

const replace = ({text, at}: Editor, to: number, added: string): Editor => {
  const start = Math.min(at, to);
  return {text: text.slice(0, start) + added + text.slice(Math.max(at, to)), at: start + added.length};
};

/** The usual line-editing keys. An input that changes nothing returns the same object. */
export const edit = (editor: Editor, input: Input, multiline: boolean): Editor => {
  if (input.type === 'paste') {
    const text = printable(input.text);
    return replace(editor, editor.at, multiline ? text : text.trim().replaceAll(/[\n\t]+/g, ' '));
  }
  if (input.type !== 'key') return editor;
  const key = input.key === 'Space' || input.key === 'S-Space' ? ' ' : input.key;
  if (/^.$/u.test(key)) return replace(editor, editor.at, printable(key));
  if (multiline && newLineKeys.has(key)) return replace(editor, editor.at, '\n');
  const to = (moves[key] ?? cuts[key])?.(editor) ?? editor.at;
  if (to === editor.at) return editor;
  return key in moves ? {...editor, at: to} : replace(editor, to, '');
};
