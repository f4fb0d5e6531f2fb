import test from 'ava';
import fc from 'fast-check';
import stringWidth from 'string-width';
import {parseScreen} from '#src/tui/draw/ansi';
import {breakLine, isNarrow} from '#src/tui/draw/cells';
import {fit, slice, span} from '#src/tui/draw/line';
import {edit, editorOf} from '#src/tui/editor';
import {createDecoder} from '#src/tui/input';
import {bindings} from '#src/tui/keys';

const holds = (...parts) => fc.assert(fc.property(...parts), {seed: 6, numRuns: 300});
const textOf = (line) => line.map(({text}) => text).join('');
const mixed = fc.string({unit: fc.constantFrom('a', ' ', '整', '🚀', 'e\u0301', '─', '👩‍💻'), maxLength: 40});

test('every character that skips measuring is one cell wide', (t) => {
  const narrow = Array.from({length: 0x3000}, (_, code) => String.fromCodePoint(code)).filter(isNarrow);
  t.deepEqual(
    narrow.filter((character) => stringWidth(character) !== 1),
    [],
  );
});

test('a fitted or sliced line has exactly the width asked for', (t) => {
  holds(fc.array(mixed), fc.nat(30), fc.nat(30), (texts, from, width) => {
    const line = texts.map((text) => span(text));
    t.is(stringWidth(textOf(fit(line, width))), width);
    t.is(stringWidth(textOf(slice(fit(line, 60), from, from + width))), width);
  });
});

test('breaking a line loses nothing and overflows nowhere', (t) => {
  holds(mixed, fc.integer({min: 2, max: 20}), (text, width) => {
    const rows = breakLine(text, width);
    t.is(rows.join(''), text);
    t.true(rows.every((row) => stringWidth(row) <= width));
  });
});

test('no control sequence but colour survives in a screen', (t) => {
  const piece = fc.constantFrom(
    '\u001B',
    '[',
    ']',
    '38',
    '5',
    '2',
    ';',
    ':',
    'm',
    'J',
    '\u0007',
    '\u009B',
    '\r',
    'x',
    '\u001B[',
  );
  holds(fc.string({unit: piece, maxLength: 30}), (screen) => {
    const spans = parseScreen(screen).flat();
    t.true(spans.every(({text, style}) => !/\p{Control}/u.test(text) && /^(;\d+)*$/.test(style.colour)));
  });
  const [[first], [second]] = parseScreen('\u001B[1;38:2::1:2:3ma\u001B]52;c;eA==\u0007\nb');
  t.like(first, {text: 'a', style: {colour: ';1;38;2;1;2;3', mono: ';1'}});
  t.deepEqual(second.style, first.style);
});

test('keys, clicks and pastes are the same wherever the input is cut', (t) => {
  const sent = 'j\u001B[A\u001B[200~q\r\u001B[B\u001B[201~\u001B[13;2u\u001B[<0;3;4M\u001B[99;5~\u007F';
  const key = (name) => ({type: 'key', key: name});
  const expected = [
    key('j'),
    key('Up'),
    {type: 'paste', text: 'q\n\u001B[B'},
    key('S-Enter'),
    {type: 'click', x: 2, y: 3},
    key('Backspace'),
  ];
  for (let cut = 0; cut < sent.length; cut++) {
    // Outside a paste, an escape at the end of a read is the Esc key.
    if (sent[cut - 1] === '\u001B' && !/^\[(B|201~)/.test(sent.slice(cut))) continue;
    const decode = createDecoder();
    t.deepEqual([...decode(sent.slice(0, cut)), ...decode(sent.slice(cut))], expected);
  }
});

test('the editor moves and deletes by whole characters, words and lines', (t) => {
  const after = (text, ...keys) =>
    keys.reduce((editor, key) => edit(editor, {type: 'key', key}, true), editorOf(text)).text;
  t.is(after('a👩‍💻', 'Backspace'), 'a');
  t.is(after('one two ', 'C-w'), 'one ');
  t.is(after('abc\nd', 'Up', 'x', 'Down', 'y'), 'axbc\ndy');
});

test('no key has two meanings', (t) => {
  const keys = bindings.flatMap((binding) => binding.keys);
  t.deepEqual(keys, [...new Set(keys)]);
});
