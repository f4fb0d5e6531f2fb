// Draws a captured terminal screen as SVG. Lines and blocks are shapes, so that they join in any font.
import {parseScreen} from '#src/tui/draw/ansi';
import {graphemes, widthOf} from '#src/tui/draw/cells';

const cell = {width: 8.4, height: 18};
const margin = 14;

const themes = {dark: {text: '#dcdfe4', ground: '#16181d'}, light: {text: '#24292f', ground: '#ffffff'}};

const basic = ['#3b4048', '#e06c75', '#5fb865', '#d19a66', '#61afef', '#c678dd', '#56b6c2', '#abb2bf'];

const indexed = (index) => {
  if (index < 16) return basic[index % 8];
  const level = (step) => (step === 0 ? 0 : 55 + 40 * step);
  const cube = [36, 6, 1].map((unit) => level(Math.floor((index - 16) / unit) % 6));
  return `rgb(${(index < 232 ? cube : Array(3).fill(8 + 10 * (index - 232))).join(',')})`;
};

const lookOf = (style, theme) => {
  const look = {text: theme.text};
  const codes = style.colour.split(';').slice(1).map(Number);
  while (codes.length > 0) {
    const code = codes.shift();
    const part = Math.floor(code / 10) % 6 === 3 ? 'text' : 'ground';
    if (code < 10) look[code] = true;
    else if (code % 10 !== 8) look[part] = indexed(code % 10);
    else look[part] = codes.shift() === 5 ? indexed(codes.shift()) : `rgb(${codes.splice(0, 3).join(',')})`;
  }
  return look[7] ? {...look, text: look.ground ?? theme.ground, ground: look.text} : look;
};

const round = (value) => Number(value.toFixed(1));
const [w, h] = [cell.width, cell.height];
const strokes = {
  '─': `m0 ${h / 2}h${w}`,
  '━': `m0 ${h / 2}h${w}`,
  '│': `m${w / 2} 0v${h}`,
  '┃': `m${w / 2} 0v${h}`,
  '├': `m${w / 2} 0v${h}m0 ${-h / 2}h${w / 2}`,
  '╭': `m${w} ${h / 2}q${-w / 2} 0 ${-w / 2} ${w / 2}v${h / 2 - w / 2}`,
  '╮': `m0 ${h / 2}q${w / 2} 0 ${w / 2} ${w / 2}v${h / 2 - w / 2}`,
  '╰': `m${w} ${h / 2}q${-w / 2} 0 ${-w / 2} ${-w / 2}v${w / 2 - h / 2}`,
  '╯': `m0 ${h / 2}q${w / 2} 0 ${w / 2} ${-w / 2}v${w / 2 - h / 2}`,
};

const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

const drawSpan = ({text, width, style}, column, row, theme) => {
  const look = lookOf(style, theme);
  const y = margin + row * h;
  const xOf = (at) => round(margin + at * w);
  const faint = look[2] ? ' opacity=".55"' : '';
  const parts = [];
  if (look.ground)
    parts.push(
      `<rect x="${xOf(column)}" y="${y}" width="${round(width * w + 0.4)}" height="${h}" fill="${look.ground}"/>`,
    );
  const paths = {1: '', 3: ''};
  let at = column;
  for (const piece of text.split(/([!-~]+)/).flatMap((run, index) => (index % 2 ? [run] : graphemes(run)))) {
    if (strokes[piece]) paths['━┃'.includes(piece) ? 3 : 1] += `M${xOf(at)} ${y}${strokes[piece]}`;
    else if (piece !== ' ') {
      const weight = look[1] ? ' font-weight="bold"' : '';
      parts.push(`<text x="${xOf(at)}" y="${y + 13.5}" fill="${look.text}"${weight}${faint}>${escape(piece)}</text>`);
    }
    at += widthOf(piece);
  }
  for (const [weight, path] of Object.entries(paths)) {
    if (path) parts.push(`<path d="${path}" fill="none" stroke="${look.text}" stroke-width="${weight}"${faint}/>`);
  }
  return parts.join('');
};

/** `screen` is the output of `tmux capture-pane -e`. */
export const toSvg = (screen, {columns, rows}, theme = themes.dark) => {
  const [width, height] = [round(columns * w + 2 * margin), rows * h + 2 * margin];
  const body = parseScreen(screen).map((line, row) => {
    let column = 0;
    return line.map((span) => drawSpan(span, (column += span.width) - span.width, row, theme)).join('');
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-size="14" font-family="Menlo,'DejaVu Sans Mono',Consolas,monospace">`,
    `<rect width="100%" height="100%" rx="8" fill="${theme.ground}"/>`,
    ...body.filter(Boolean),
    '</svg>\n',
  ].join('\n');
};
