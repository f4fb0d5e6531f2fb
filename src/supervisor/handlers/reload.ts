import {readSettingsText} from '../../config/jsonc.js';
import {type Handler, logEvent} from '../core.js';
import {limitsView} from '../meters.js';
import {settingsFrom} from '../../agents/settings.js';

export const reload: Handler<'reload'> = async ({core}) => {
  const {store, paths} = core;
  const text = readSettingsText(paths.settings);
  const settings = settingsFrom(paths, text);
  const before = store.state.settings;
  store.set({settings: text});
  await store.commitOrUndo(() => store.set({settings: before}));
  core.settings = settings;
  core.signals.emit('settings');
  logEvent(core, 'control', null, 'settings read again');
  return limitsView(core);
};
