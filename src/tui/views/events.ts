import {oneLine} from '../../model/text.js';
import type {EventType, LogEvent} from '../../protocol/views.js';
import {clickable, gap, hanging, lineWidth, paragraph, span, type Line, type Size} from '../draw/line.js';
import {inside, panel} from '../draw/panel.js';
import type {Tone} from '../draw/theme.js';
import type {Scene} from '../scene.js';
import {clockTime} from '../words.js';

const looks: Record<EventType, [mark: string, mark: Tone, text: Tone]> = {
  started: ['+', 'accent', 'muted'],
  refused: ['✗', 'bad', 'bad'],
  ended: ['■', 'muted', 'muted'],
  plan: ['»', 'muted', 'muted'],
  message: ['→', 'muted', 'muted'],
  needs_input: ['▲', 'urgent', 'warn'],
  stalled: ['◆', 'urgent', 'warn'],
  tree_finished: ['✓', 'good', 'good'],
  over_budget: ['‖', 'bad', 'bad'],
  control: ['·', 'muted', 'muted'],
  fault: ['!', 'bad', 'bad'],
};

const stamp = ({at, type}: LogEvent): Line => [
  span(`${clockTime(at)} `, 'muted'),
  span(`${looks[type][0]} `, looks[type][1]),
];

const repeats = ({count}: LogEvent): string => (count > 1 ? `×${count} ` : '');

const eventLine = (event: LogEvent): Line => {
  const who = [span(`${oneLine(event.who, 28)} `), span(repeats(event), 'strong')];
  return clickable([...stamp(event), ...who, span(event.text.slice(0, 400), looks[event.type][2])], {
    type: 'press',
    key: 'E',
  });
};

/** Events in full, oldest first. */
export const eventLog = (events: readonly LogEvent[], width: number): Line[] =>
  events.flatMap((event) => {
    const label = stamp(event);
    const who = `${event.who} ${repeats(event)}`;
    const [first = [], ...rest] = paragraph(who + event.text, width - lineWidth(label), looks[event.type][2]);
    const text = first[0]?.text ?? '';
    const opening = [span(text.slice(0, who.length)), span(text.slice(who.length), looks[event.type][2])];
    return hanging(label, [opening, ...rest]);
  });

const lingers = 5 * 60_000;

/** The latest events. A recent refusal keeps a place among them, however much has happened since. */
const latest = ({overview: {events}, now}: Scene, count: number): LogEvent[] => {
  const shown = events.slice(-count);
  const refusal = events.findLast(({type, at}) => type === 'refused' && now - Date.parse(at) < lingers);
  return refusal && !shown.includes(refusal) ? [refusal, ...shown.slice(1)] : shown;
};

export const recentEvents = (scene: Scene, size: Size): Line[] => {
  if (size.height < 3) return latest(scene, size.height).map((event) => [gap(1), ...eventLine(event)]);
  return panel(size, latest(scene, inside(size).height).map(eventLine), {title: [span('Events', 'strong')]});
};
