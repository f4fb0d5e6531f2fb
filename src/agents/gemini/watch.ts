import type {Activity} from '../../model/session.js';
import type {Signal, Watcher, WatchSpec} from '../agent.js';
import {type Fields, fieldsOf, textOf, timeOf} from '../../model/fields.js';
import {chosenConversation} from '../observe/files.js';
import {modifiedAt, watchFile} from '../observe/folders.js';
import {tailReader} from '../observe/lines.js';
import {changesOnly, describeCall} from '../observe/reporter.js';
import {startupDialog, watchStartup} from '../observe/startup.js';
import {findTranscript, trustFile, trustOf} from './files.js';

const symbols: Record<string, Activity> = {'◇': 'idle', '✦': 'working', '⏲': 'working', '✋': 'needs_input'};

const trustDialog: Signal = {activity: 'needs_input', waitingFor: 'whether to trust the folder'};

export const watchGemini = (spec: WatchSpec): Watcher => {
  const report = changesOnly(spec.report);
  const conversation = spec.conversation ?? chosenConversation(spec.folder) ?? undefined;
  let activity: Activity = 'unknown';
  let transcript: {file: string; read: () => void} | undefined;
  let timer: NodeJS.Timeout | undefined;
  let {startedAt} = spec;
  let restarting = false;
  let asksForTrust = !spec.command?.includes('--skip-trust') && trustOf(spec) === 'asks';
  let request: string | undefined;

  const take = ({type, timestamp, content, toolCalls}: Fields): void => {
    if (type !== 'gemini' || timeOf(timestamp) < spec.startedAt) return;
    const calls = Object.values(fieldsOf(toolCalls)).map(fieldsOf);
    const {name, args} = calls.find(({result}) => !result) ?? {};
    request = describeCall(textOf(name), fieldsOf(args).command ?? fieldsOf(args).file_path);
    report({conversation, lastWords: textOf(content)});
  };

  /** It writes its transcript once it is signed in and has loaded the conversation. "Ready" comes before that. */
  const started = (): boolean => {
    const file = transcript || restarting || !conversation ? undefined : findTranscript(spec, conversation);
    if (file && modifiedAt(file) >= startedAt) {
      transcript = {file, read: tailReader(file, ['"type":"gemini"'], take)};
      timer = setTimeout(refresh).unref();
    }
    return transcript !== undefined;
  };

  const state = (): Signal => {
    if (activity === 'working') return {activity};
    if (activity === 'needs_input') return {activity, waitingFor: request ?? null};
    if (activity === 'idle' && asksForTrust) return trustDialog;
    if (transcript) return {activity};
    return startup.blocked() ? startupDialog : {activity: 'unknown'};
  };

  const refresh = (): void => {
    const trust = asksForTrust ? trustOf(spec) : null;
    if (trust === 'trusted') {
      // It now starts again, and would lose whatever is typed meanwhile.
      [startedAt, transcript, restarting] = [Date.now(), undefined, true];
      startup.stop();
      startup = watchStart();
    }
    asksForTrust = trust === 'asks';
    started();
    transcript?.read();
    report({transcript: transcript?.file, ...state()});
  };

  const watchStart = () => watchStartup({pid: spec.pid, startedAt, patience: 3000, started, changed: refresh});
  let startup = watchStart();
  const stopTrust = asksForTrust ? watchFile(trustFile(spec.env), refresh) : undefined;

  return {
    refresh,
    title(title) {
      activity = symbols[title.charAt(0)] ?? 'unknown';
      // It clears its title as it exits.
      if (restarting && activity !== 'idle') [startedAt, restarting] = [Date.now(), false];
      refresh();
    },
    close() {
      clearTimeout(timer);
      startup.stop();
      stopTrust?.();
    },
  };
};
