import type {Activity} from '../../model/session.js';
import type {Signal} from '../agent.js';
import {countOf, type Fields, fieldsOf, textOf} from '../../model/fields.js';
import {changesOnly, describeCall} from '../observe/reporter.js';
import type {Bill} from '../observe/usage.js';

type Current = {conversation: string | null; agent?: unknown; model?: unknown};

const billOf = ({id, modelID, tokens, cost}: Fields): Bill => {
  const {input, output, reasoning, cache} = fieldsOf(tokens);
  const usage = {
    input: countOf(input),
    output: countOf(output) + countOf(reasoning),
    cacheRead: countOf(fieldsOf(cache).read),
    cacheWrite: countOf(fieldsOf(cache).write),
    // It says 0 for a model whose price it does not know.
    cost: countOf(cost) || null,
  };
  return {id: textOf(id), at: Date.now(), model: textOf(modelID), usage};
};

const requestOf = ({permission, metadata, patterns, questions}: Fields): string | undefined =>
  textOf(fieldsOf(fieldsOf(questions)[0]).question) ??
  describeCall(textOf(permission), fieldsOf(metadata).command ?? patterns);

const activities: Record<string, Activity> = {busy: 'working', retry: 'working', idle: 'idle'};

/** Turns opencode's events into signals and bills. A subagent's events count only for its questions and tokens. */
export const conversationTracker = (
  resume: string | null,
  activity: Activity,
  signal: (news: Signal) => void,
  bill: (reply: Bill) => void,
): {current: () => Current; take: (type: string | undefined, event: Fields) => void} => {
  const report = changesOnly(signal);
  const subagents = new Set<unknown>();
  const requests = new Map<unknown, string | undefined>();
  let current: Current = {conversation: resume};
  let words: string | undefined;

  const take = (type: string | undefined, event: Fields): void => {
    const [info, part] = [fieldsOf(event.info), fieldsOf(event.part)];
    if (type?.startsWith('session.') && info.parentID) subagents.add(info.id);
    const conversation = textOf(event.sessionID ?? info.sessionID ?? part.sessionID);
    const isMain = conversation !== undefined && !subagents.has(conversation);

    if (type === 'permission.asked' || type === 'question.asked') {
      requests.set(event.id, requestOf(event));
    } else if (type?.startsWith('permission.') || type?.startsWith('question.')) {
      requests.delete(event.requestID);
    } else if (type === 'message.updated' && info.role === 'assistant') {
      if (fieldsOf(info.time).completed) bill(billOf(info));
    } else if (type === 'message.updated' && isMain) {
      current = {conversation, agent: info.agent, model: info.model};
    } else if (type === 'message.part.updated' && isMain && part.type === 'text' && part.time) {
      words = textOf(part.text);
    } else if (type === 'session.error' && isMain) {
      words = textOf(fieldsOf(fieldsOf(event.error).data).message) ?? words;
    } else if (type === 'session.status' && isMain) {
      activity = activities[String(fieldsOf(event.status).type)] ?? 'unknown';
      if (activity === 'idle') requests.clear();
    }
    const [request = null] = requests.values();
    report({
      activity: requests.size > 0 ? 'needs_input' : activity,
      waitingFor: request,
      conversation: current.conversation ?? undefined,
      lastWords: activity === 'idle' ? words : undefined,
    });
  };
  return {current: () => current, take};
};
