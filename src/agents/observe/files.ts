import {rmSync, writeFileSync} from 'node:fs';
import {randomUUID} from 'node:crypto';
import path from 'node:path';
import {readSmall} from './own-files.js';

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

const conversationFile = (folder: string): string => path.join(folder, 'conversation');

/**
 * An id for a new conversation, kept for the watcher. That reports it only once the conversation has begun, because
 * an agent cannot resume one that never did.
 */
export const chooseConversation = (folder: string): string => {
  const id = randomUUID();
  writeFileSync(conversationFile(folder), id, {mode: 0o600});
  return id;
};

export const chosenConversation = (folder: string): string | null => readSmall(conversationFile(folder)) || null;

/** Is there from a launch with a prompt until the agent has taken that up. */
export const promptPendingFile = (folder: string): string => path.join(folder, 'prompt-pending');
