import path from 'node:path';
import type {Level} from '../../model/permissions.js';
import type {Signal, Watcher, WatchSpec} from '../agent.js';
import {claudeLevel} from '../levels.js';
import {countOf, type Fields, fieldsOf, textOf} from '../../model/fields.js';
import {chosenConversation, signalsFile} from '../observe/files.js';
import {modifiedAt, watchFile} from '../observe/folders.js';
import {tailReader} from '../observe/lines.js';
import {post} from '../observe/mailbox.js';
import {changesOnly, describeCall} from '../observe/reporter.js';
import {startupDialog, watchStartup} from '../observe/startup.js';
import {sendToInbox} from './inbox.js';
import {configFolder, settingOf} from './settings.js';
import {followStatusFile} from './status-file.js';

/** How long the status file may be ahead of the hook that says what a dialog asks. */
const hookDelay = 300;

const requestOf = ({tool_name, tool_input}: Fields): string | undefined => {
  const {command, file_path, url, questions} = fieldsOf(tool_input);
  const question = textOf(fieldsOf(fieldsOf(questions)[0]).question);
  return question ?? describeCall(textOf(tool_name), command ?? file_path ?? url);
};

const states: Record<string, Signal> = {
  busy: {activity: 'working'},
  idle: {activity: 'idle', background: false},
  shell: {activity: 'idle', background: true},
};

export const watchClaude = (spec: WatchSpec): Watcher => {
  const report = changesOnly(spec.report);
  let conversation = spec.conversation ?? chosenConversation(spec.folder);
  let status: Fields | null = null;
  let level: Level | undefined;
  let hooked = false;
  let mailboxWorks = true;
  let request: {text: string | undefined; at: number} | null = null;
  let timer: NodeJS.Timeout | undefined;

  const readHooks = tailReader(signalsFile(spec.folder), ['"hook_event_name"'], (hook) => {
    hooked = true;
    if (hook.hook_event_name === 'PermissionRequest') request = {text: requestOf(hook), at: Date.now()};
    if (hook.agent_id !== undefined) return;
    const mode = textOf(hook.permission_mode);
    if (mode) level = claudeLevel(mode);
    conversation = textOf(hook.session_id) ?? conversation;
    // A conversation with no prompt yet has no transcript, and cannot be resumed.
    if (hook.hook_event_name === 'SessionStart' && hook.source !== 'resume') return;
    report({
      conversation: conversation ?? undefined,
      transcript: textOf(hook.transcript_path),
      lastWords: textOf(hook.last_assistant_message),
    });
  });

  /** Where the transcript usually is, for when the user has turned hooks off. */
  const usualTranscript = (): string | undefined => {
    const project = spec.cwd.replaceAll(/[^a-zA-Z0-9]/g, '-');
    const file = path.join(configFolder(spec.env), 'projects', project, `${conversation}.jsonl`);
    return modifiedAt(file) >= spec.startedAt ? file : undefined;
  };

  const waiting = ({waitingFor, statusUpdatedAt}: Fields, urgent: boolean): Signal => {
    const isRequest = waitingFor !== 'dialog open';
    const early = countOf(statusUpdatedAt) + hookDelay - Date.now();
    if (!urgent && isRequest && hooked && !request && early > 0) {
      timer = setTimeout(refresh, Math.min(early, hookDelay)).unref();
      return {};
    }
    return {activity: 'needs_input', waitingFor: (isRequest ? request?.text : null) ?? textOf(waitingFor) ?? null};
  };

  const state = (urgent: boolean): Signal => {
    if (!status) return startup.blocked() ? startupDialog : {activity: 'unknown'};
    if (status.status === 'waiting') return waiting(status, urgent);
    if (request && request.at < countOf(status.statusUpdatedAt)) request = null;
    return states[String(status.status)] ?? {activity: 'unknown'};
  };

  const update = (urgent: boolean): void => {
    clearTimeout(timer);
    readHooks();
    status = statusFile.read();
    if (!hooked) {
      conversation = textOf(status?.sessionId) ?? conversation;
      const transcript = usualTranscript();
      if (transcript) report({conversation: conversation ?? undefined, transcript});
    }
    report({permissions: level, ...state(urgent)});
  };
  const refresh = (): void => update(false);

  const statusFile = followStatusFile(spec, () => conversation, refresh);
  const started = (): boolean => hooked || status !== null || usualTranscript() !== undefined;
  const startup = watchStartup({...spec, patience: 500, started, changed: refresh});
  const stopHooks = watchFile(signalsFile(spec.folder), refresh);
  timer = setTimeout(refresh).unref();

  const byHook = async (text: string): Promise<boolean> => (mailboxWorks = await post(spec.folder, text));

  return {
    refresh: () => update(true),
    get deliver() {
      const inbox = textOf(status?.messagingSocketPath);
      // With no prompts, Claude Code holds what comes to its inbox behind a dialog. Opening the inbox would open it to
      // every other session too, so that stays the user's choice.
      const inbound = settingOf(spec, (settings) => settings.crossSessionInbound);
      const open = inbound === undefined ? level !== undefined && level !== 'full' : inbound === 'accept';
      if (inbox && open) return (text: string) => sendToInbox(inbox, text);
      return hooked && mailboxWorks ? byHook : undefined;
    },
    close() {
      clearTimeout(timer);
      stopHooks();
      statusFile.stop();
      startup.stop();
    },
  };
};
