import {hostOf, type Session} from '../../model/session.js';
import {listPanes} from '../../tmux/windows.js';
import {type Core, inBackground} from '../core.js';
import {lost} from './exits.js';
import {inhabit} from './inhabit.js';
import {reconcile} from './panes.js';
import {finishStop, stopSession} from './stop.js';

/** The caller of a launch that a crash cut short sends its request again within this time, or has gone. */
const retryWithin = 5000;

// Its worktree stays for `clean` to judge: with a full disk, the record could be behind a session that did run.
const awaitRetry = (core: Core, {id, life}: Session): void => {
  const giveUp = (): void => {
    if (core.store.get(id)?.life !== life || core.launches.has(id)) return;
    inBackground(core, stopSession(core, id, lost('clawd restarted before it had started.')));
  };
  setTimeout(giveUp, retryWithin);
};

/** After a respawn: takes up the sessions that run in the server, and the work that was in progress. */
export const adoptSessions = async (core: Core): Promise<void> => {
  const panes = await listPanes(core.tmux);
  for (const session of core.store.live()) {
    const known = hostOf(session)?.pane;
    const pane = panes.find((other) => (known ? other.id === known : other.session === session.id));
    if (pane) inhabit(core, session.id, pane);
    else if (session.life.state === 'starting') awaitRetry(core, session);
    inBackground(core, finishStop(core, session.id));
  }
  await reconcile(core);
};

/** After the server's death: whatever ran in it is lost, and what is left of its processes is ended. */
export const loseSessions = async (core: Core): Promise<void> => {
  const windowed = core.store.live().filter((session) => session.outside === null);
  for (const {id, life} of windowed) {
    // In a new server, the old pane's id may be another pane's.
    if ('host' in life) core.store.update(id, {life: {...life, host: {...life.host, pane: null}}});
  }
  await Promise.all(windowed.map(({id}) => stopSession(core, id, lost('The tmux server or the machine went down.'))));
};
