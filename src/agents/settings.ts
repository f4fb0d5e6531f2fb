import {readSettingsText} from '../config/jsonc.js';
import type {Paths} from '../config/paths.js';
import type {Settings} from '../config/schema.js';
import {parseSettings} from '../config/settings.js';
import {builtInAgents} from './built-in.js';

/** The settings in a text, by default the file's. Which agents are built in decides what is valid. */
export const settingsFrom = (paths: Paths, text: string = readSettingsText(paths.settings)): Settings =>
  parseSettings(
    paths.settings,
    text,
    builtInAgents.map(({name}) => name),
  );
