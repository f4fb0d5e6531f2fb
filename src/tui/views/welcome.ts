import {clickable, fit, gap, span, type Line, type Size} from '../draw/line.js';
import {centred, inside, panel} from '../draw/panel.js';
import {keyName} from '../keys.js';
import type {Scene} from '../scene.js';

const step = (key: string, name: string, text: string): Line =>
  clickable([span(` ${key} `, 'brand'), gap(2), ...fit([span(name, 'strong')], 18), span(text, 'muted')], {
    type: 'press',
    key,
  });

export const welcome = ({viewer, overview: {limits}}: Scene, size: Size): Line[] => {
  const [agent] = viewer.agents;
  const lines = [
    [span('No sessions yet.', 'strong')],
    [],
    [span('Start an agent and ask it to split up its work. Each task that it')],
    [span(`dispatches gets a window here: at most ${limits.children} for it, ${limits.total} in all.`)],
    [],
    step(
      'n',
      'Start a session',
      agent ? `with ${viewer.agents.slice(0, 4).join(', ')}` : 'no agent is installed; a command works',
    ),
    [],
    step('D', 'Watch the demo', 'one minute; needs no agent and no key'),
    [],
    step('L', 'See the limits', 'and the worst that can happen'),
    [],
    [
      span('Inside a session, ', 'muted'),
      span(keyName(viewer.keys.back), 'key'),
      span(' brings you back here.', 'muted'),
    ],
  ];
  return panel(size, centred(lines, inside(size)), {});
};
