/** The SGR parameters of a piece of text, with colour and without. */
export type Style = {colour: string; mono: string};

const bold = ';1';
const dim = ';2';
const inverse = ';7';

const tint = (index: number, weight: string = '', mono: string = weight): Style => ({
  colour: `;38;5;${index}${weight}`,
  mono,
});
const badge = (text: number, ground: number, weight: string = bold): Style => ({
  colour: `;38;5;${text};48;5;${ground}${weight}`,
  mono: inverse + weight,
});

/** Mid-tones only: each can be read on white and on black, so the terminal's theme need not be known. */
export const theme = {
  plain: {colour: '', mono: ''},
  strong: {colour: bold, mono: bold},
  muted: tint(244, '', dim),
  rule: tint(244, dim, dim),
  accent: tint(68),
  key: tint(68, bold),
  good: tint(35),
  warn: tint(172),
  urgent: tint(172, bold),
  bad: tint(167),
  brand: badge(231, 61),
  selected: badge(231, 60, ''),
  selectedStrong: badge(231, 60),
  warnBadge: badge(16, 214),
  badBadge: badge(231, 160),
} satisfies Record<string, Style>;

export type Tone = keyof typeof theme;
