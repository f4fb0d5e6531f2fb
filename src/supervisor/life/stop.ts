import {builtInAgent} from '../../agents/built-in.js';
import {transition} from '../../model/lifecycle.js';
import {has, hostOf, lastWordOn, outcomeOf, type Session, type Verdict, withFlag} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {signal} from '../../os/processes.js';
import {remains, screens} from '../../store/session-files.js';
import {captureText, closePane} from '../../tmux/windows.js';
import {type Core, logEvent, logFault} from '../core.js';
import {reviewWork} from '../worktrees.js';
import {endProcesses} from './members.js';

/** tmux can drop the signal for a child's exit while it is busy with another pane. This makes it look again. */
export const nudgeServer = (core: Core): void => signal(core.server, 'SIGCHLD');

const lastLines = (screen: string): string | null =>
  screen.slice(-8000).split('\n').slice(-40).join('\n').replace(/^\n+/, '') || null;

/** Ends its processes and its window, and gives what was on its screen. */
const vacate = async (core: Core, session: Session): Promise<string> => {
  const pane = hostOf(session)?.pane;
  const capture = async (): Promise<string> => (pane ? captureText(core.tmux, pane).catch(() => '') : '');
  // A full-screen agent wipes its screen as it goes, while a plain command may print more.
  const early = builtInAgent(session.agent) ? await capture() : '';
  // A root that exits by itself keeps its background processes, as it would in any terminal.
  if (session.depth > 0 || has(session, 'closing')) await endProcesses(core, session);
  const screen = early || (await capture());
  if (pane) await closePane(core.tmux, pane);
  nudgeServer(core);
  return screen;
};

const keepRemains = async (core: Core, session: Session): Promise<Partial<Session>> => {
  const {paths} = core;
  const screen = await vacate(core, session);
  const runtime = core.runtimes.get(session.id);
  runtime?.watcher?.refresh();
  runtime?.release();
  // After a crash between the window's closing and the record's, the files are there and the screen is not.
  const lastWords = runtime?.lastWords ?? lastLines(screen) ?? remains.read(paths, session)?.lastWords ?? null;
  const {unclaimed, ...work} = await reviewWork(core, session);
  await Promise.all([
    ...(screen ? [screens.write(paths, session, screen)] : []),
    ...(lastWords || unclaimed.length > 0 ? [remains.write(paths, session, {lastWords, unclaimed})] : []),
  ]).catch((error: unknown) => logFault(core, error));
  return {...work, lastLine: lastWords && oneLine(lastWords.trimEnd().split('\n').at(-1) ?? '', 200)};
};

const finish = async (core: Core, id: string): Promise<void> => {
  const {store} = core;
  await core.launches.get(id)?.catch(() => {});
  // The verdict must outlive a crash, as the pane that it was read from is about to go.
  await store.save();
  const stopping = store.require(id);
  const left = stopping.outside === null ? await keepRemains(core, stopping) : {};
  const ended = store.update(id, (session) => ({
    ...left,
    life: transition(session.life, {type: 'gone', at: Date.now()}),
    activity: 'unknown',
    waitingFor: null,
    // One that stayed open has had its result delivered already.
    unread: has(session, 'keptOpen') ? session.unread : session.parent !== null,
    subagents: session.subagents && {...session.subagents, running: 0},
  }));
  logEvent(core, 'ended', ended, [outcomeOf(ended)?.replace('_', ' '), lastWordOn(ended)].filter(Boolean).join(': '));
  await store.save();
};

/** Carries a stopping session through to its end. */
export const finishStop = (core: Core, id: string): Promise<void> => {
  if (!core.stops.has(id) && core.store.get(id)?.life.state === 'stopping') {
    core.stops.set(
      id,
      finish(core, id).finally(() => core.stops.delete(id)),
    );
  }
  return core.stops.get(id) ?? Promise.resolve();
};

/**
 * Ends a session, and resolves when none of its processes is left. It is shut to new children before this returns.
 * `exited` says that its main process ended by itself.
 */
export const stopSession = (core: Core, id: string, verdict: Verdict, exited: boolean = false): Promise<void> => {
  const session = core.store.require(id);
  const life = transition(session.life, {type: 'stop', verdict});
  if (life !== session.life) core.store.update(id, {life, ...(exited ? {} : withFlag(session, 'closing'))});
  return finishStop(core, id);
};
