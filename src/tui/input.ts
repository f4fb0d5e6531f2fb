/** A key is its character, or a name in tmux notation: `Enter`, `Up`, `C-c`, `S-Tab`. */
export type Input =
  | {type: 'key'; key: string}
  | {type: 'paste'; text: string}
  | {type: 'click'; x: number; y: number}
  | {type: 'wheel'; x: number; y: number; by: number};

const pasteStart = '\u001B[200~';
const pasteEnd = '\u001B[201~';

const byLetter: Record<string, string> = {A: 'Up', B: 'Down', C: 'Right', D: 'Left', H: 'Home', F: 'End', Z: 'S-Tab'};
const byNumber: Record<string, string> = {1: 'Home', 3: 'Delete', 4: 'End', 5: 'PgUp', 6: 'PgDn', 7: 'Home', 8: 'End'};
const byCode: Record<number, string> = {
  8: 'Backspace',
  9: 'Tab',
  13: 'Enter',
  27: 'Esc',
  32: 'Space',
  127: 'Backspace',
};

const nameOf = (code: number): string | undefined => {
  if (code > 0x10_ffff || Number.isNaN(code)) return undefined;
  return byCode[code] ?? (code < 32 ? `C-${String.fromCodePoint(code + 96)}` : String.fromCodePoint(code));
};

const keyed = (name: string | undefined, modifiers: number = 1): Input[] => {
  if (name === undefined) return [];
  const held = (bit: number, prefix: string): string => ((modifiers - 1) & bit ? prefix : '');
  const shift = name.length > 1 ? held(1, 'S-') : '';
  return [{type: 'key', key: held(4, 'C-') + held(2, 'M-') + shift + name}];
};

const fromSequence = (parameters: string, final: string): Input[] => {
  const [first = 0, second = 1, third = 0] = parameters.replace('<', '').split(';').map(Number);
  if (parameters.startsWith('<')) {
    const place = {x: second - 1, y: third - 1};
    if (final !== 'M') return [];
    if (first === 64 || first === 65) return [{type: 'wheel', ...place, by: first === 64 ? -1 : 1}];
    return first === 0 ? [{type: 'click', ...place}] : [];
  }
  if (final === 'u') return keyed(nameOf(first), second);
  if (final === '~') return keyed(first === 27 ? nameOf(third) : byNumber[first], second);
  return keyed(byLetter[final], second);
};

const token = /\u001B[[O]([0-?]*)([@-~])|\u001B([^\u001B])|[^]/uy;
const unfinished = /^\u001B\[[0-?]{0,32}$/;

/**
 * Turns what the terminal sends into inputs, however it is cut into chunks. Ink's `useInput` knows neither pastes nor
 * the mouse, and takes keys that arrive together for one. tmux sends each key whole, so a lone escape is Esc.
 */
export const createDecoder = (): ((chunk: string) => Input[]) => {
  let held = '';
  let pasted: string[] | null = null;
  return (chunk) => {
    const text = held + chunk;
    const inputs: Input[] = [];
    let at = 0;
    held = '';
    while (at < text.length) {
      if (pasted) {
        const end = text.indexOf(pasteEnd, at);
        const safe = end === -1 ? Math.max(at, text.length - pasteEnd.length) : end;
        pasted.push(text.slice(at, safe));
        if (end === -1) {
          held = text.slice(safe);
          break;
        }
        inputs.push({type: 'paste', text: pasted.join('').replaceAll(/\r\n?/g, '\n')});
        pasted = null;
        at = end + pasteEnd.length;
        continue;
      }
      if (unfinished.test(text.slice(at, at + 40))) {
        held = text.slice(at);
        break;
      }
      token.lastIndex = at;
      const [whole = ' ', parameters = '', final, withAlt] = token.exec(text) ?? [];
      at += whole.length;
      if (whole === pasteStart) pasted = [];
      else if (final) inputs.push(...fromSequence(parameters, final));
      else inputs.push(...keyed(nameOf((withAlt ?? whole).codePointAt(0) ?? 0), withAlt ? 3 : 1));
    }
    return inputs;
  };
};
