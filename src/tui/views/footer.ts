import {clickable, gap, join, lineWidth, paragraph, span, spread, type Line} from '../draw/line.js';
import {bindings, keyName} from '../keys.js';
import type {Scene} from '../scene.js';
import {editorLines} from './editor.js';

export const hint = (key: string, label: string, name: string = keyName(key)): Line =>
  clickable([span(name, 'key'), span(` ${label}`, 'muted')], {type: 'press', key});

export const hints = (parts: Array<Line | false>): Line => join(parts, gap(2));

const applicable = (scene: Scene): Map<string, Line> => {
  const found = new Map<string, Line>();
  for (const {keys, label, effect, onPages} of bindings) {
    const [key = ''] = keys;
    if (!label || (scene.view.page && !onPages) || typeof effect(scene, key) === 'string') continue;
    found.set(key, hint(key, typeof label === 'string' ? label : label(scene)));
  }
  return found;
};

const keyLine = (scene: Scene, width: number): Line => {
  const {page, zoomed, filter} = scene.view;
  const found = applicable(scene);
  const last = hints([!page && width > 90 && (found.get('q') ?? []), found.get('?') ?? []]);
  for (const key of ['q', '?']) found.delete(key);
  const first =
    page || zoomed ? [hint('Esc', 'back'), hint('Down', 'scroll', '↑↓')] : filter.text ? [hint('Esc', 'clear')] : [];
  const parts = [...first, ...found.values()];
  while (parts.length > 0 && lineWidth(hints(parts)) + lineWidth(last) + 2 > width) parts.pop();
  return spread(hints(parts), last, width);
};

/** The keys that apply now, under the answer to the last one. */
export const footer = (scene: Scene, width: number): Line => {
  const {filtering, filter, dialog} = scene.view;
  if (dialog) return [];
  if (!filtering) return [gap(1), ...keyLine(scene, width - 2)];
  const [typed = []] = editorLines(
    filter,
    {width: Math.max(8, width - 26), height: 1},
    true,
    'title, agent, plan, branch or state',
  );
  return [
    gap(1),
    ...spread([span('/ ', 'key'), ...typed], hints([hint('Enter', 'keep'), hint('Esc', 'clear')]), width - 2),
  ];
};

export const noticeLines = ({view: {notice}}: Scene, width: number): Line[] =>
  notice
    ? paragraph(notice.text.slice(0, 1000), width - 2, notice.tone)
        .slice(0, 4)
        .map((line) => [gap(1), ...line])
    : [];
