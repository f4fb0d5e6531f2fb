import {EventEmitter} from 'node:events';
import {settingsFrom} from '../agents/settings.js';
import {readSettingsText} from '../config/jsonc.js';
import type {Paths} from '../config/paths.js';
import {idOf, isSame} from '../os/processes.js';
import {EventLog} from '../store/event-log.js';
import {Store} from '../store/store.js';
import {configure} from '../tmux/config.js';
import type {Control} from '../tmux/control.js';
import type {Server} from '../tmux/server-record.js';
import {sendAlerts} from './care/alerts.js';
import {watchAttention} from './care/attention.js';
import {holdBrake} from './care/brake.js';
import {keepTime} from './care/deadlines.js';
import {deliverMessages} from './care/delivery.js';
import {keepHouse} from './care/house.js';
import {countSpending} from './care/spending.js';
import {type Core, inBackground, logEvent} from './core.js';
import {notePane} from './life/exits.js';
import {followPanes} from './life/panes.js';
import {adoptSessions, loseSessions} from './life/recover.js';

/** Reads the state and the settings, and takes up whatever runs. If either file is unusable, it changes nothing. */
export const boot = async (paths: Paths, server: Server, tmux: Control): Promise<Core> => {
  const store = await Store.open(paths.state);
  const respawned = isSame(server, store.state.server);
  // A session could have edited the file, so only a person's start or reload reads it.
  const text = respawned ? store.state.settings : readSettingsText(paths.settings);
  const core: Core = {
    paths,
    server,
    store,
    tmux,
    settings: settingsFrom(paths, text),
    events: new EventLog(paths.state),
    signals: new EventEmitter(),
    runtimes: new Map(),
    launches: new Map(),
    stops: new Map(),
    opening: new Set(),
    waiters: new Set(),
    delivering: new Set(),
    shuttingDown: false,
  };
  await configure(tmux, core.settings.keys);
  if (respawned) {
    logEvent(core, 'control', null, 'the supervisor restarted');
    await adoptSessions(core);
  } else {
    await loseSessions(core);
    await Promise.all(store.live().map(({id}) => notePane(core, id)));
    store.set({server: idOf(server), settings: text});
    await store.commit();
  }
  core.signals.on('settings', () => inBackground(core, configure(tmux, core.settings.keys)));
  for (const begin of [
    followPanes,
    keepTime,
    watchAttention,
    holdBrake,
    deliverMessages,
    countSpending,
    sendAlerts,
    keepHouse,
  ])
    begin(core);
  return core;
};
