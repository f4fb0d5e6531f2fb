import {formatDuration} from '../../model/duration.js';
import {formatCount} from '../../model/text.js';
import type {LimitsView, Stray} from '../../protocol/views.js';
import {alignRight, fit, gap, paragraph, span, spread, type Line} from '../draw/line.js';
import {meterBar, meterTone} from './status.js';

const heading = (text: string): Line => [span(text, 'strong')];

const meters = ({limits, use}: LimitsView, width: number): Line[] => {
  const meanings = {
    total: 'dispatched sessions in all',
    children: 'children of the busiest session',
    rate: `admissions in any ${formatDuration(limits.rateWindow)}`,
    depth: 'levels below a root',
    roots: 'root windows',
    subagents: 'subagents of the busiest session',
    dispatches: 'dispatches in the busiest tree',
    tokens: 'tokens in the busiest tree',
  };
  const cells = width > 90 ? 30 : 14;
  return (Object.keys(meanings) as Array<keyof typeof meanings>).map((name) => {
    const used = use?.[name] ?? 0;
    const limit = limits[name];
    return [
      ...fit([span(name)], 12),
      ...(limit === null ? fit([span('no limit', 'muted')], cells) : meterBar({used, limit}, cells)),
      ...alignRight([span(formatCount(used) + (limit === null ? '' : `/${formatCount(limit)}`))], 11),
      span(`  ${meanings[name]}`, 'muted'),
    ];
  });
};

const eighths = ' ▁▂▃▄▅▆▇█';

const timeline = ({timeline: counts, limits}: LimitsView, width: number): Line[] => {
  const height = 5;
  const top = Math.max(limits.total, ...counts);
  const margin = String(top).length + 1;
  const cells = Math.max(1, Math.min(3, Math.floor((width - margin - 5) / Math.max(1, counts.length))));
  const shown = counts.slice(-Math.floor((width - margin - 1) / cells));
  const axis = (label: string, joint: string): Line => [
    ...alignRight([span(`${label} `, 'muted')], margin),
    span(joint, 'muted'),
  ];
  const bars = Array.from({length: height}, (_, row) => [
    ...axis('', '│'),
    ...shown.map((used) => {
      const filled = Math.ceil((used / top) * height * 8) - (height - 1 - row) * 8;
      return span(
        eighths.charAt(Math.max(0, Math.min(8, filled))).repeat(cells),
        meterTone({used, limit: limits.total}),
      );
    }),
  ]);
  const length = shown.length * cells;
  return [
    [...axis(String(top), '┤'), span(`${'╌'.repeat(length)}${top === limits.total ? ' cap' : ''}`, 'bad')],
    ...bars,
    [...axis('0', '╰'), span('─'.repeat(length), 'muted')],
    [gap(margin + 1), ...spread([span(`${shown.length}m ago`, 'muted')], [span('now', 'muted')], length)],
  ];
};

export const limitsPage = (view: LimitsView, strays: Stray[], width: number): Line[] => [
  ...meters(view, width),
  [],
  heading('The worst case'),
  ...view.worstCase.text.flatMap((text) => paragraph(text, width)),
  [],
  heading('Dispatched sessions at once'),
  ...timeline(view, width),
  ...(strays.length > 0 ? [[], heading('Strays: tied to no session, and ended by a stop')] : []),
  ...strays.map(({pid, name}) => [span(`${pid}  ${name}`, 'warn')]),
];
