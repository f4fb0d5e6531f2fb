import {standings} from '../../protocol/standing.js';
import {fit, span, type Line} from '../draw/line.js';
import {keyName, keyTable, shownKeys} from '../keys.js';
import type {Scene} from '../scene.js';

const entry = (keys: string, text: string, usable: boolean = true): Line => [
  ...fit([span(keys, usable ? 'key' : 'muted')], 15),
  span(text, usable ? 'plain' : 'muted'),
];

const columnWidth = 52;

/** The keys in as many columns as fit. Those that do not apply to the selected session are faint. */
export const helpPage = (scene: Scene, width: number): Line[] => {
  const {back, next} = scene.viewer.keys;
  const marks = Object.values(standings).map(({mark, word, tone}) => fit([span(`${mark} `, tone), span(word)], 15));
  const sections: Line[][] = [
    ...keyTable.map(({group, bindings}) => [
      [span(group, 'strong')],
      ...bindings.map((binding) =>
        entry(shownKeys(binding), binding.help, typeof binding.effect(scene, binding.keys[0] ?? '') !== 'string'),
      ),
    ]),
    [
      [span('While attached', 'strong')],
      entry(keyName(back), 'Back to this dashboard'),
      entry(keyName(next), 'To the next that needs you'),
      entry('wheel, drag', 'Scroll back; copy'),
    ],
    [
      [span('Marks', 'strong')],
      ...Array.from({length: Math.ceil(marks.length / 3)}, (_, row) => marks.slice(row * 3, row * 3 + 3).flat()),
    ],
  ];
  const count = Math.max(1, Math.min(3, Math.floor(width / columnWidth)));
  const columns = Array.from({length: count}, (): Line[] => []);
  for (const section of sections) columns.reduce((a, b) => (b.length < a.length ? b : a)).push(...section, []);
  const height = Math.max(...columns.map((column) => column.length)) - 1;
  const each = Math.min(columnWidth + 6, Math.floor(width / count));
  return Array.from({length: height}, (_, y) => columns.flatMap((column) => fit(column[y] ?? [], each)));
};
