import {plainCommand} from '../model/session.js';
import {keyLabel} from '../model/keys.js';
import type {SessionView} from '../protocol/views.js';
import type {Command} from './commands.js';
import {clean, close, merge, stop} from './dialogs/finish.js';
import {dispatchUnder, newRoot, resume, shellIn} from './dialogs/launch.js';
import {extend, pause, reload, send, toggleTakeover, unpause} from './dialogs/steer.js';
import {back, fold, move, nextWaiting, showTab, stepTab, unfold} from './navigation.js';
import {isLive, lineageOf} from './rows.js';
import type {Scene} from './scene.js';
import {tabs, type Page} from './state.js';

/** What a key does now, or the reason why it cannot. */
export type Effect = Command | string;

export type Binding = {
  /** In tmux notation. */
  keys: string[];
  /** The keys as help and the reference show them, where listing all would be noise. */
  shown?: string;
  help: string;
  /** Its word in the footer, which shows it while it applies. */
  label?: string | ((scene: Scene) => string);
  /** Whether it works while a page covers the sessions. */
  onPages?: true;
  effect: (scene: Scene, key: string) => Effect;
};

type OnSession = (session: SessionView, scene: Scene) => Effect;

const selected =
  (effect: OnSession) =>
  (scene: Scene): Effect =>
    scene.session ? effect(scene.session, scene) : 'No session is selected. Press n to start one.';

const live = (effect: OnSession): Binding['effect'] =>
  selected((session, scene) => (isLive(session) ? effect(session, scene) : `${session.title} has ended.`));

const ended = (effect: OnSession): Binding['effect'] =>
  selected((session, scene) => (isLive(session) ? `${session.title} has not ended yet.` : effect(session, scene)));

const tree = (effect: OnSession): Binding['effect'] =>
  selected((session, scene) => effect(lineageOf(session.id, scene.sessions).at(-1) ?? session, scene));

const page = (name: Page) => (): Effect => ({type: 'page', page: name});

const enter: OnSession = ({id, title, state, outside}, {view}) => {
  if (state === 'ended') return {type: 'set', view: {zoomed: !view.zoomed}};
  return outside ? `${title} runs outside clawd, so it has no window here.` : {type: 'attach', id};
};

const dispatch: OnSession = (session, scene) => {
  const parent = lineageOf(session.id, scene.sessions).find(({depth}) => depth < scene.overview.limits.depth);
  if (!parent) return 'limits.depth is 0, so nothing can be dispatched.';
  return isLive(parent) ? dispatchUnder(parent, scene) : `${parent.title} has ended.`;
};

/** Every key of the dashboard. The handlers, the footer, the help and the reference page all come from here. */
export const keyTable: Array<{group: string; bindings: Binding[]}> = [
  {
    group: 'Act',
    bindings: [
      {
        keys: ['Enter'],
        help: 'Attach; or read an ended session',
        label: ({session, view}) => (session && !isLive(session) ? (view.zoomed ? 'back' : 'read') : 'attach'),
        effect: selected(enter),
      },
      {
        keys: ['w'],
        help: 'Go to the next that needs you',
        label: 'next waiting',
        onPages: true,
        effect: nextWaiting,
      },
      {keys: ['n'], help: 'Start a new root session', label: 'new', effect: newRoot},
      {keys: ['d'], help: 'Dispatch a child in this tree', label: 'dispatch', effect: selected(dispatch)},
      {keys: ['s'], help: 'Send a message', label: 'send', effect: live(send)},
      {keys: ['x'], help: 'Close, after a list of what ends', label: 'close', effect: live(close)},
      {
        keys: ['r'],
        help: 'Resume an ended conversation',
        label: 'resume',
        effect: ended((session) =>
          session.outside || session.agent === plainCommand
            ? `${session.title} has no conversation to resume.`
            : resume(session),
        ),
      },
      {
        keys: ['m'],
        help: "Merge an ended session's worktree",
        label: 'merge',
        effect: ended((session) => (session.worktree ? merge(session) : `${session.title} has no worktree.`)),
      },
      {
        keys: ['/'],
        help: 'Filter by any words',
        label: 'filter',
        effect: () => ({type: 'set', view: {filtering: true, zoomed: false}}),
      },
      {
        keys: ['t'],
        help: 'Take over, or give back',
        label: ({session}) => (session?.takenOver ? 'release' : 'take over'),
        effect: live((session) => (session.parent ? toggleTakeover(session) : 'A root is already yours.')),
      },
      {
        keys: ['e'],
        help: 'Extend the deadline',
        label: 'extend',
        effect: live((session) => (session.deadline ? extend(session) : `${session.title} has no deadline.`)),
      },
      {keys: ['!'], help: "Open a shell in the session's folder", label: 'shell', effect: selected(shellIn)},
    ],
  },
  {
    group: 'Control',
    bindings: [
      {
        keys: ['p'],
        help: 'Pause or unpause this tree',
        label: ({session, sessions}) =>
          sessions.find(({id}) => id === session?.root)?.account?.paused ? 'unpause' : 'pause',
        effect: tree((root) => (root.account?.paused ? unpause(root) : pause(root))),
      },
      {
        keys: ['P'],
        help: 'Pause or unpause everything',
        onPages: true,
        effect: ({overview}) => (overview.paused ? unpause() : pause()),
      },
      {keys: ['U'], help: "Renew this tree's allowance", effect: tree((root) => unpause(root))},
      {keys: ['C'], help: 'Clean up merged worktrees', effect: () => clean},
      {keys: ['R'], help: 'Read the settings again', onPages: true, effect: () => reload},
      {keys: ['D'], help: 'Run the demo', effect: () => ({type: 'demo'})},
      {keys: ['Q'], help: 'Stop every session, and clawd', effect: stop},
      {
        keys: ['q', 'C-c'],
        help: 'Leave; everything keeps running',
        label: 'leave',
        onPages: true,
        effect: ({view}, key) => (view.page && key === 'q' ? {type: 'page', page: null} : {type: 'detach'}),
      },
    ],
  },
  {
    group: 'Move',
    bindings: [
      {keys: ['Up', 'k'], help: 'Up', onPages: true, effect: (scene) => move(scene, -1)},
      {keys: ['Down', 'j'], help: 'Down', onPages: true, effect: (scene) => move(scene, 1)},
      {
        keys: ['PgUp', 'PgDn'],
        help: 'A page up or down',
        onPages: true,
        effect: (scene, key) => move(scene, key === 'PgUp' ? -10 : 10),
      },
      {
        keys: ['g', 'G', 'Home', 'End'],
        shown: 'g G',
        help: 'To the top or the bottom',
        onPages: true,
        effect: (scene, key) => move(scene, key === 'g' || key === 'Home' ? -Infinity : Infinity),
      },
      {keys: ['Left', 'h'], help: 'Fold, or go to the parent', effect: fold},
      {keys: ['Right', 'l'], help: 'Unfold', effect: unfold},
      {keys: ['Esc'], help: 'Back; clear the filter', onPages: true, effect: back},
    ],
  },
  {
    group: 'Look',
    bindings: [
      {
        keys: ['Tab', 'S-Tab'],
        help: 'Next or previous detail tab',
        effect: (scene, key) => stepTab(scene, key === 'Tab' ? 1 : -1),
      },
      {
        keys: tabs.map((_, index) => String(index + 1)),
        shown: `1-${tabs.length}`,
        help: 'A detail tab by number',
        effect: (scene, key) => showTab(scene, tabs[Number(key) - 1] ?? 'screen'),
      },
      {
        keys: ['K', 'J'],
        help: 'Scroll the detail by a line',
        onPages: true,
        effect: (_, key) => ({type: 'scrollBy', lines: key === 'K' ? -1 : 1}),
      },
      {
        keys: ['C-u', 'C-d'],
        help: 'Scroll the detail by half a page',
        onPages: true,
        effect: (_, key) => ({type: 'scrollBy', pages: key === 'C-u' ? -0.5 : 0.5}),
      },
      {
        keys: ['z'],
        help: 'Zoom the detail',
        effect: selected((_, {view}) => ({type: 'set', view: {zoomed: !view.zoomed}})),
      },
      {
        keys: ['H'],
        help: 'Show or hide history',
        label: 'history',
        effect: ({view}) => ({type: 'set', view: {history: !view.history}}),
      },
      {keys: ['L'], help: 'Limits, worst case and timeline', label: 'limits', onPages: true, effect: page('limits')},
      {keys: ['E'], help: 'All events', onPages: true, effect: page('events')},
      {keys: ['C-l'], help: 'Redraw', onPages: true, effect: () => ({type: 'redraw'})},
      {keys: ['?'], help: 'This help', label: 'help', onPages: true, effect: page('help')},
    ],
  },
];

export const bindings: Binding[] = keyTable.flatMap((section) => section.bindings);

const symbols: Record<string, string> = {Enter: '⏎', Up: '↑', Down: '↓', Left: '←', Right: '→'};

/** A key as people write it. */
export const keyName = (key: string): string => symbols[key] ?? keyLabel(key);

export const shownKeys = ({keys, shown}: Binding): string => shown ?? keys.map(keyName).join(' ');
