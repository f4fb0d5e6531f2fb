import {applyEdit, changesFile, planJsonEdit} from '../../config/edit.js';
import {projectSettingsFile, setCapHooks, userSettingsFile} from '../../subagents/install.js';
import {capHooks, type Hooks} from '../../subagents/wiring.js';
import {clawdCommand} from './clawd-command.js';

export type Installed = {file: string; installed: boolean; changed: boolean};

const setHooks = (project: boolean | undefined, hooks: Hooks): Installed => {
  const file = project ? projectSettingsFile(process.cwd()) : userSettingsFile(process.env);
  const edit = planJsonEdit(file, (settings) => setCapHooks(file, settings, hooks));
  applyEdit(edit);
  return {file, installed: Object.keys(hooks).length > 0, changed: changesFile(edit)};
};

/** A project's settings are shared, so they name no path of this machine. */
export const installCap = ({project}: {project?: boolean}): Installed =>
  setHooks(project, capHooks(project ? 'clawd' : clawdCommand(process.env)));

export const uninstallCap = ({project}: {project?: boolean}): Installed => setHooks(project, {});

export const renderInstalled = ({file, installed, changed}: Installed): string => {
  if (!changed) return `The subagent cap is ${installed ? 'already' : 'not'} in ${file}. Nothing changed.`;
  return installed
    ? `Added the subagent cap to ${file}. See it at work with: clawd subagents status`
    : `Removed the subagent cap from ${file}.`;
};
