import {hostOf, isLive, type Session} from '../../model/session.js';
import {inspectAll} from '../../os/processes.js';
import {terminate} from '../../os/terminate.js';
import {batched} from '../../store/batch.js';
import {readWindowName} from '../../tmux/names.js';
import {closePane, listPanes, type Pane} from '../../tmux/windows.js';
import {type Core, inBackground, logEvent, windowsOpened} from '../core.js';
import {lost, notePane} from './exits.js';
import {readTitle} from './inhabit.js';
import {stopSession} from './stop.js';

const closeForeign = async (core: Core, pane: Pane): Promise<void> => {
  const tops = pane.dead ? [] : inspectAll([pane.pid]).filter(({parent}) => parent === core.server.pid);
  const ending = terminate(() => tops.splice(0));
  await closePane(core.tmux, pane.id);
  logEvent(core, 'fault', null, 'Closed a pane that clawd did not open.');
  await ending;
};

/** Brings the records and tmux's panes into line. If the listing fails, it concludes nothing. */
export const reconcile = async (core: Core): Promise<void> => {
  const {store} = core;
  const before = store.live();
  const panes = await listPanes(core.tmux);
  await windowsOpened(core);
  // The next owner's pane may be among them.
  if (core.shuttingDown) return;
  const ours = new Set([
    process.env.TMUX_PANE,
    ...[...before, ...store.live()].map((session) => hostOf(session)?.pane),
  ]);
  for (const pane of panes) if (!ours.has(pane.id)) inBackground(core, closeForeign(core, pane));
  const listed = new Set(panes.map(({id}) => id));
  for (const session of before) {
    const pane = hostOf(session)?.pane;
    const vanished = pane && !listed.has(pane) && store.get(session.id)?.life === session.life;
    inBackground(
      core,
      vanished ? stopSession(core, session.id, lost('Its window is gone.')) : notePane(core, session.id),
    );
  }
};

/** Follows what tmux reports: exits, titles, typing, and panes that come or go without clawd. */
export const followPanes = (core: Core): void => {
  const {store, tmux} = core;
  const reconcileSoon = batched(() => reconcile(core));
  const sessionAt = (window: string): Session | undefined =>
    store.live().find(({id}) => core.runtimes.get(id)?.window === window);

  const handle = async (name: string, [window = '', title = '']: string[]): Promise<void> => {
    if (core.opening.size > 0) await windowsOpened(core);
    const session = sessionAt(window);
    if (name === 'window-renamed') {
      const {happening} = readWindowName(title);
      if (!session || !isLive(session)) return;
      if (happening === 'dead') await notePane(core, session.id);
      else if (happening === 'title') await readTitle(core, session.id);
      else if (happening === 'typed') store.update(session.id, {typedAt: Date.now()});
    } else if (
      name.endsWith('window-close') ? session?.life.state === 'running' : name === 'layout-change' || !session
    ) {
      await reconcileSoon();
    }
  };

  tmux.on('notification', (name, words) => {
    if (/^(window-renamed|layout-change|(unlinked-)?window-(add|close))$/.test(name))
      inBackground(core, handle(name, words));
  });
  tmux.on('reconnected', () => void reconcileSoon().catch(() => {}));
  core.signals.on('tick', () => {
    for (const {id} of store.live()) inBackground(core, notePane(core, id));
  });
};
