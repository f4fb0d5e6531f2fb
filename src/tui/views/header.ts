import {tokensOf} from '../../model/session.js';
import {formatCount, plural} from '../../model/text.js';
import type {Meter} from '../../protocol/views.js';
import {clickable, gap, join, lineWidth, span, spread, type Line} from '../draw/line.js';
import {needsYou} from '../rows.js';
import type {Scene} from '../scene.js';
import {meterBar, meterTone} from './status.js';

const meter = (name: string, value: Meter, cells: number): Line =>
  clickable(
    [
      span(`${name} `, 'muted'),
      ...(cells > 0 ? [...meterBar(value, cells), gap(1)] : []),
      span(`${value.used}/${value.limit}`, meterTone(value) === 'accent' ? 'plain' : meterTone(value)),
    ],
    {type: 'press', key: 'L'},
  );

export const header = ({overview}: Scene, width: number): Line => {
  const {meters, sessions, paused, strays} = overview;
  const waiting = sessions.filter(needsYou).length;
  const tokens = sessions.reduce((sum, session) => sum + tokensOf(session.usage), 0);
  const alerts = join(
    [
      strays.length > 0 && span(plural(strays.length, 'stray'), 'warn'),
      paused && clickable([span(' PAUSED ', 'badBadge')], {type: 'press', key: 'P'}),
      waiting > 0 &&
        clickable([span(` ▲ ${waiting} ${waiting === 1 ? 'needs' : 'need'} you `, 'warnBadge')], {
          type: 'press',
          key: 'w',
        }),
    ],
    gap(1),
  );
  const version = (slots: number, rate: number, roots: boolean): Line =>
    join(
      [
        span(' clawd ', 'brand'),
        meter('slots', meters.slots, slots),
        meter('rate', meters.rate, rate),
        roots && meter('roots', meters.roots, 0),
        tokens > 0 && [span(formatCount(tokens)), span(' tokens', 'muted')],
      ],
      gap(roots ? 3 : 2),
    );
  const fitting = [version(12, 12, true), version(8, 8, false), version(8, 0, false)].find(
    (line) => lineWidth(line) + lineWidth(alerts) + 3 <= width,
  );
  return [gap(1), ...spread(fitting ?? version(0, 0, false), alerts, width - 2)];
};
