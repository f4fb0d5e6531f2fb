import {agentNames, agentProgram, defaultAgent, isInstalled} from '../agents/resolve.js';
import {ClawdError} from '../model/errors.js';
import {system} from '../os/system.js';
import type {Viewer} from '../protocol/desk.js';
import {batched} from '../store/batch.js';
import {listTerminals, suit, type Terminal} from '../tmux/terminals.js';
import {type Core, inBackground} from './core.js';
import {statusLineOf} from './status-line.js';

export type Viewers = {
  viewer: () => Viewer | null;
  /** The terminal in which a key was just pressed on the dashboard. */
  used: () => Promise<Terminal>;
  /** Brings the status lines up to date now. */
  label: () => void;
};

const viewerAt = ({settings}: Core, {pid}: Terminal): Viewer => {
  const env = system.environment(pid) ?? {};
  const installed = agentNames(settings).filter((name) => isInstalled(agentProgram(settings, name), env.PATH, '/'));
  return {
    cwd: system.workingFolder(pid) ?? '/',
    home: env.HOME ?? '/',
    agents: [...new Set([defaultAgent(settings, undefined, env.PATH) ?? [], installed].flat())],
    shell: env.SHELL ?? '/bin/sh',
    colour: !env.NO_COLOR,
    keys: settings.keys,
  };
};

/** Knows which terminals are attached and what they show. With none, it does nothing. */
export const followViewers = (core: Core, changed: () => void): Viewers => {
  const {tmux, signals, store} = core;
  const label = statusLineOf(core);
  let terminals: Terminal[] = [];
  let viewer: Viewer | null = null;
  let labelling: NodeJS.Timeout | undefined;

  const look = batched(async () => {
    terminals = await listTerminals(tmux);
    const found = terminals.find(({onDashboard}) => onDashboard);
    viewer = found ? viewerAt(core, found) : null;
    for (const terminal of terminals) suit(tmux, terminal, !system.environment(terminal.pid)?.NO_COLOR);
    changed();
    if (terminals.length > 0) label();
  });
  const lookSoon = (): void => inBackground(core, look());
  const labelSoon = (): void => {
    if (terminals.length === 0) return;
    labelling ??= setTimeout(() => {
      labelling = undefined;
      label();
    }, 50);
  };

  tmux.on('notification', (name) => /^(client-|session-window-changed|sessions-changed)/.test(name) && lookSoon());
  tmux.on('reconnected', lookSoon);
  signals.on('settings', lookSoon);
  signals.on('tick', () => terminals.some(({onDashboard}) => !onDashboard) && labelSoon());
  store.subscribe(labelSoon);
  lookSoon();

  return {
    viewer: () => viewer,
    label,
    used: async () => {
      if (terminals.length !== 1 || !viewer) await look();
      const found = terminals.find(({onDashboard}) => onDashboard);
      if (!found) throw new ClawdError('wrong_state', 'No terminal shows the dashboard.');
      return found;
    },
  };
};
