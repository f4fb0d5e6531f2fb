import path from 'node:path';
import {shellQuote} from '../../model/text.js';
import type {Hooks} from '../../subagents/wiring.js';
import type {LaunchSpec} from '../agent.js';
import {bellFile, mailFile, signalsFile} from '../observe/files.js';

const group = (command: string, matcher?: string, more?: object) => ({
  matcher,
  hooks: [{type: 'command' as const, command, ...more}],
});

/**
 * Each hook is a line of `sh`, so that no Node process starts on a tool call. Every event here is a long-standing
 * one, because a name that the client does not know holds up its start with a dialog.
 */
export const sessionHooks = ({folder, launcher}: LaunchSpec): Hooks => {
  const record = `exec cat >>${shellQuote(signalsFile(folder))}`;
  const claims = shellQuote(path.join(folder, '..', '..', 'claims'));
  const mail = shellQuote(mailFile(folder));
  const takeMail = `mv ${mail} ${mail}.$$ 2>/dev/null || exit 0; cat ${mail}.$$ >&2; rm ${mail}.$$; exit 2`;
  const wakes = {
    asyncRewake: true,
    rewakeSummary: 'Message from clawd',
    rewakeMessage: 'A message came through clawd:',
  };
  return {
    SessionStart: [group(record)],
    UserPromptSubmit: [group(record)],
    PreToolUse: [
      // Tells the permission mode just before anything that could dispatch.
      group(record, '^(Bash|Monitor|mcp__clawd__.*)$'),
      group(`[ ! -e ${claims} ] || exec ${shellQuote(launcher)} hook claims`, 'Edit|Write|MultiEdit|NotebookEdit'),
    ],
    PermissionRequest: [group(record)],
    Stop: [group(record)],
    StopFailure: [group(record)],
    // The client watches the path in a matcher, but matches a change by the file's name alone.
    FileChanged: [group('true', bellFile(folder)), group(takeMail, path.basename(bellFile(folder)), wakes)],
  };
};

export const mergeHooks = (...sets: Hooks[]): Hooks => {
  const merged: Hooks = {};
  for (const [event, groups] of sets.flatMap((set) => Object.entries(set))) (merged[event] ??= []).push(...groups);
  return merged;
};
