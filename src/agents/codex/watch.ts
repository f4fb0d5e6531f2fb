import {existsSync, rmSync} from 'node:fs';
import {hostname} from 'node:os';
import type {Activity} from '../../model/session.js';
import type {Watcher, WatchSpec} from '../agent.js';
import {codexLevel} from '../levels.js';
import {type Fields, fieldsOf, parseFields, textOf, timeOf} from '../../model/fields.js';
import {promptPendingFile} from '../observe/files.js';
import {tailReader} from '../observe/lines.js';
import {changesOnly, describeCall} from '../observe/reporter.js';
import {startupDialog, watchStartup} from '../observe/startup.js';
import {findRollout, threadOf} from './rollouts.js';

const activityOf = (title: string): Activity => {
  if (/^\[ . \] Action Required/.test(title)) return 'needs_input';
  if (/^(Working|Thinking|Waiting)\b/.test(title)) return 'working';
  // While it starts its MCP servers it takes a prompt as at any other time.
  return /^(Ready|Starting)\b/.test(title) ? 'idle' : 'unknown';
};

const requestOf = ({name, arguments: json, input}: Fields): string | undefined => {
  const {cmd, command, questions} = parseFields(textOf(json) ?? '');
  const question = textOf(fieldsOf(fieldsOf(questions)[0]).question);
  // In code mode a call is a script, which holds the command.
  const scripted = /\bcmd"?:\s*"((?:[^"\\]|\\.)*)"/.exec(textOf(input) ?? '')?.[1];
  return question ?? describeCall(undefined, cmd ?? command ?? scripted) ?? describeCall(textOf(name), input);
};

/** How long the title may be ahead of the rollout. */
const rolloutDelay = 250;

/** The title gives the state and the thread. The thread's rollout gives the rest, and is read when the title changes. */
export const watchCodex = (spec: WatchSpec): Watcher => {
  const report = changesOnly(spec.report);
  let activity: Activity | null = null;
  let shown = spec.conversation ?? undefined;
  let rollout: {thread: string; read: () => void} | undefined;
  const calls = new Map<unknown, string | undefined>();
  let queueWorks = true;
  let interrupted = false;
  let timer: NodeJS.Timeout | undefined;

  // It says "Ready" just before it submits its first prompt. A message typed then would be left as a draft.
  let promptPending = existsSync(promptPendingFile(spec.folder));
  const noteTurn = (): void => {
    if (promptPending) rmSync(promptPendingFile(spec.folder), {force: true});
    promptPending = false;
  };

  const take = ({type, timestamp, payload}: Fields): void => {
    if (timeOf(timestamp) < spec.startedAt) return;
    noteTurn();
    const item = fieldsOf(payload);
    if (type === 'turn_context') {
      calls.clear();
      interrupted = false;
      report({
        permissions: codexLevel(fieldsOf(item.sandbox_policy).type, item.approval_policy, item.approvals_reviewer),
      });
    } else if (item.type === 'task_complete') {
      calls.clear();
      report({lastWords: textOf(fieldsOf(item.error).message) ?? textOf(item.last_agent_message)});
    } else if (item.type === 'turn_aborted') {
      interrupted = true;
    } else if (type === 'response_item' && item.call_id) {
      if (String(item.type).endsWith('_output')) calls.delete(item.call_id);
      else calls.set(item.call_id, requestOf(item));
    }
  };

  const refresh = (): void => {
    if (shown && !rollout?.thread.startsWith(shown)) {
      const transcript = findRollout(spec.env, shown);
      const thread = transcript && threadOf(transcript);
      const marks = ['"turn_context"', '"task_complete"', '"turn_aborted"', '"call_id"'];
      rollout = transcript && thread ? {thread, read: tailReader(transcript, marks, take)} : undefined;
      report({conversation: thread, transcript});
    }
    rollout?.read();
    if (activity === null) return report(startup.blocked() ? startupDialog : {activity: 'unknown'});
    if (activity === 'working') noteTurn();
    if (activity === 'idle' && promptPending) return report({activity: 'unknown'});
    const asked = rollout ? [...calls.values()].find(Boolean) : startupDialog.waitingFor;
    report({activity, waitingFor: (activity === 'needs_input' && asked) || null});
  };

  const startup = watchStartup({...spec, patience: 1000, started: () => activity !== null, changed: refresh});

  /** Codex takes a queued message within about ten seconds of being idle. */
  const queue = async (text: string): Promise<boolean> => {
    const {execa} = await import('execa');
    const args = ['queue', `--thread=${rollout?.thread}`, `--message=${text}`];
    const {env, cwd} = spec;
    const options = {env, cwd, extendEnv: false, stdio: 'ignore', timeout: 20_000, reject: false} as const;
    queueWorks = !(await execa(spec.command?.[0] ?? 'codex', args, options)).failed;
    return queueWorks;
  };

  return {
    refresh,
    title(title) {
      // Until a program sets one, tmux gives the machine's name.
      if (activity === null && (title === '' || title === hostname())) return;
      const thread = /\b[\da-f]{8}-[\da-f]{4}-[\da-f-]{10,}/.exec(title)?.[0] ?? shown;
      // The spinner turns ten times a second.
      if (activityOf(title) === activity && thread === shown && rollout && !promptPending) return;
      [activity, shown] = [activityOf(title), thread];
      refresh();
      clearTimeout(timer);
      timer = setTimeout(refresh, rolloutDelay).unref();
    },
    get deliver() {
      rollout?.read();
      // After an interruption it leaves its queue alone until the next prompt.
      return rollout && queueWorks && !interrupted ? queue : undefined;
    },
    close() {
      clearTimeout(timer);
      startup.stop();
    },
  };
};
