import {closeSync, constants, openSync} from 'node:fs';
import type {Signal, Watcher} from '../../agents/agent.js';
import {builtInAgent} from '../../agents/built-in.js';
import {watchCustom} from '../../agents/custom.js';
import {sessionFolder} from '../../config/paths.js';
import {transition} from '../../model/lifecycle.js';
import {type Environment, hostOf, plainCommand, type Session} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {system} from '../../os/system.js';
import {type Pane, paneTitle} from '../../tmux/windows.js';
import {type Core, inBackground, logFault, type Runtime} from '../core.js';
import {afterSetUp} from '../set-up.js';

const applySignal = (core: Core, id: string, runtime: Runtime, signal: Signal): void => {
  const session = core.store.get(id);
  if (!session || core.runtimes.get(id) !== runtime) return;
  const {activity = session.activity, permissions = session.permissions, transcript} = signal;
  const asked = signal.waitingFor === undefined ? session.waitingFor : signal.waitingFor;
  runtime.background = signal.background ?? runtime.background;
  if (signal.lastWords) runtime.lastWords = signal.lastWords.slice(-8000);
  if (activity === 'working' && session.activity !== 'working') runtime.turnAt = Date.now();
  // The keys that answered a dialog at its start left no draft.
  if (runtime.turnAt === 0 && session.activity === 'needs_input' && activity !== 'needs_input')
    runtime.turnAt = Date.now();
  const fields = {
    activity,
    waitingFor: activity === 'needs_input' && asked ? oneLine(asked, 300) : null,
    permissions,
    conversation: signal.conversation ?? session.conversation,
    transcripts:
      transcript && !session.transcripts.includes(transcript)
        ? [...session.transcripts, transcript]
        : session.transcripts,
  };
  if (Object.entries(fields).some(([name, value]) => session[name as keyof Session] !== value))
    core.store.update(id, fields);
};

const watch = (core: Core, session: Session, runtime: Runtime, pid: number, env: Environment): Watcher | null => {
  if (session.agent === plainCommand) return null;
  const {id, cwd, startedAt, conversation} = session;
  const folder = sessionFolder(core.paths, id);
  const report = (signal: Signal): void => applySignal(core, id, runtime, signal);
  const command = core.settings.agents[session.agent]?.command;
  try {
    return (builtInAgent(session.agent)?.watch ?? watchCustom)({
      cwd,
      folder,
      env,
      pid,
      startedAt,
      conversation,
      command,
      report,
    });
  } catch (error) {
    // Its status stays unknown, which is no reason to end it.
    logFault(core, error);
    return null;
  }
};

/**
 * Debian's tmux misses a pane's exit if the terminal closes just before the signal for it arrives. While this
 * process has the terminal open too, the signal always comes first.
 */
const holdTerminal = (tty: string): (() => void) => {
  try {
    const fd = openSync(tty, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    return () => closeSync(fd);
  } catch {
    return () => {};
  }
};

export const readTitle = async (core: Core, id: string): Promise<void> => {
  const pane = hostOf(core.store.require(id))?.pane;
  const watcher = core.runtimes.get(id)?.watcher;
  // A pane that has gone is noticed elsewhere.
  const title = pane && watcher?.title ? await paneTitle(core.tmux, pane).catch(() => null) : null;
  if (title !== null) watcher?.title?.(title);
};

/** Puts a session's pane on record and starts to watch it: after its launch, or when a new supervisor adopts it. */
export const inhabit = (core: Core, id: string, pane: Pane, env?: Environment): void => {
  const info = pane.dead ? null : system.inspect(pane.pid);
  const start = info?.parent === core.server.pid ? info.start : '';
  const host = {process: {pid: pane.pid, start}, pane: pane.id};
  const session = core.store.update(id, ({life}) => ({life: transition(life, {type: 'opened', host})}));
  const releaseTerminal = start ? holdTerminal(pane.tty) : () => {};
  const runtime: Runtime = {
    window: pane.window,
    watcher: null,
    lastWords: null,
    background: false,
    turnAt: 0,
    release: () => {
      core.runtimes.delete(id);
      releaseTerminal();
      runtime.watcher?.close();
    },
  };
  core.runtimes.set(id, runtime);
  afterSetUp(core, session, (startedAt) => {
    runtime.watcher = watch(
      core,
      {...session, startedAt},
      runtime,
      pane.pid,
      env ?? system.environment(pane.pid) ?? {},
    );
    inBackground(core, readTitle(core, id));
  });
};
