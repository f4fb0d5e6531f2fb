import {applyEdit, changesFile} from '../../config/edit.js';
import {planClaudeSetup} from './setup-claude.js';
import {planCodexSetup} from './setup-codex.js';

const planners = {claude: planClaudeSetup, codex: planCodexSetup};

export type Setup = {
  agent: string;
  remove: boolean;
  changes: Array<{file: string; parts: string[]}>;
  applied: boolean;
  notes: string[];
};

/** What a setup is about to do, for the person to read first. */
export const renderChanges = ({remove, changes}: Setup): string =>
  changes.flatMap(({file, parts}) => [file, ...parts.map((part) => `  ${remove ? '-' : '+'} ${part}`)]).join('\n');

/** Works out every change, so that a bad file stops it before any is made, and makes them if `agree` says so. */
export const setUpAgent = async (
  {agent, remove = false}: {agent: keyof typeof planners; remove?: boolean},
  agree: (planned: Setup) => Promise<boolean>,
): Promise<Setup> => {
  const plan = planners[agent](process.env, remove);
  const steps = plan.steps.filter(({edit}) => changesFile(edit));
  const changes = steps.map(({edit, parts}) => ({file: edit.file, parts}));
  const planned = {agent, remove, changes, applied: false, notes: remove ? [] : plan.notes};
  if (steps.length === 0 || !(await agree(planned))) return planned;
  for (const {edit} of steps) applyEdit(edit);
  return {...planned, applied: true};
};

export const renderSetup = ({agent, remove, changes, applied, notes}: Setup): string => {
  let outcome = 'Nothing was changed.';
  if (changes.length === 0) outcome = `${agent} is ${remove ? 'not' : 'already'} set up for clawd. ${outcome}`;
  else if (applied && remove) outcome = 'Removed.';
  else if (applied)
    outcome = `Done. New conversations can dispatch while clawd runs. To undo: clawd setup ${agent} --remove`;
  return [outcome, ...notes].join('\n');
};
