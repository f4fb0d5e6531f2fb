import {rmSync, writeFileSync} from 'node:fs';
import path from 'node:path';

/** Where an agent's hooks or plugin append what happens, one JSON line each. It outlasts a supervisor. */
export const signalsFile = (folder: string): string => path.join(folder, 'signals.jsonl');

/** A message that waits for the agent's hook or plugin, which takes it by moving it away. */
export const mailFile = (folder: string): string => path.join(folder, 'mail');

/** Changes when there is mail. */
export const bellFile = (folder: string): string => path.join(folder, 'clawd-bell');

/** Clears what an earlier run of the session left. */
export const resetFiles = (folder: string): void => {
  for (const file of [signalsFile(folder), bellFile(folder)]) writeFileSync(file, '', {mode: 0o600});
  rmSync(mailFile(folder), {force: true});
};
