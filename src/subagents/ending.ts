import {type Fields, fieldsOf} from '../model/fields.js';
import {parseFields, readRange} from './files.js';

/** What the end of a subagent's transcript says. */
export type Ending = 'answered' | 'error' | 'interrupted' | 'handed_back' | 'working' | 'half_written' | 'no_message';

const firstWindow = 48 * 1024;
// An attachment can be an image or a whole file. Past this much, the answer is "unsure".
const largestWindow = 48 * 1024 * 1024;

const roles = ['"user"', '"assistant"'].map((role) => Buffer.from(role));
const closingBrace = 0x7d;

const interruptMarkers = ['[Request interrupted by user]', '[Request interrupted by user for tool use]'];
const handBack = 'Report delivered to your caller.';

const textsIn = (content: unknown): string[] => {
  if (typeof content === 'string') return [content.trim()];
  return Array.isArray(content) ? content.map(fieldsOf).flatMap((block) => textsIn(block.text ?? block.content)) : [];
};

/** Null for a line that is no message. Markers must match whole: a tool's output may quote one. */
export const endingOfLine = ({type, message}: Fields): Ending | null => {
  const {stop_reason: reason, content} = fieldsOf(message);
  if (type === 'assistant') {
    if (reason === 'end_turn') return 'answered';
    return reason === 'stop_sequence' || reason === 'refusal' ? 'error' : 'working';
  }
  if (type !== 'user') return null;
  const texts = textsIn(content);
  if (texts.some((text) => interruptMarkers.includes(text))) return 'interrupted';
  const delivered = (text: string): boolean =>
    text === handBack || (text.includes(handBack) && parseFields(text)?.message === handBack);
  return texts.some(delivered) ? 'handed_back' : 'working';
};

/** Reads back from the end of a transcript of `size` bytes as far as its last message. */
export const readEnding = (file: string, size: number): Ending => {
  let end = size;
  let isLast = true;
  for (let window = firstWindow; end > 0 && window <= largestWindow; window *= 4) {
    const start = Math.max(0, end - window);
    const bytes = readRange(file, start, end - start);
    for (let stop = bytes.length; stop > 0;) {
      const newline = bytes.lastIndexOf(10, stop - 1);
      if (newline < 0 && start > 0) break;
      const raw = bytes.subarray(newline + 1, stop);
      stop = Math.max(0, newline);
      end = start + stop;
      if (raw.length === 0) continue;
      // A whole line that names neither role is no message, and is not worth decoding.
      if (
        start + newline + 1 + raw.length < size &&
        raw.at(-1) === closingBrace &&
        !roles.some((role) => raw.includes(role))
      ) {
        isLast = false;
        continue;
      }
      const line = raw.toString().trim();
      if (line === '') continue;
      const fields = parseFields(line);
      if (!fields && isLast) return 'half_written';
      isLast = false;
      const ending = fields && endingOfLine(fields);
      if (ending) return ending;
    }
  }
  return 'no_message';
};
