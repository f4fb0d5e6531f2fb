// Runs inside opencode, as a bundle of its own. It writes down what happens, and hands over clawd's messages.
import {appendFileSync, readFileSync, renameSync, watch} from 'node:fs';
import type {Signal} from '../agent.js';
import {type Fields, fieldsOf, textOf} from '../../model/fields.js';
import {bellFile, mailFile, signalsFile} from '../observe/files.js';
import {conversationTracker} from './events.js';
import {askRules, withoutBlanketAllows} from './permissions.js';

export type PluginOptions = {
  id: string;
  folder: string;
  usage: string;
  resume: string | null;
  guarded: string[];
  prompted: boolean;
};

type Host = {client: {session: Record<'get' | 'promptAsync', (request: Fields) => Promise<unknown>>}};

/** Puts clawd's rules before the user's, so that what the user denies stays denied. */
const narrow = (config: Fields, permissions: string[]): void => {
  const servers = Object.keys(fieldsOf(config.mcp)).filter((name) => name !== 'clawd');
  const guarded = [...permissions, ...servers.map((name) => `${name.replaceAll(/[^\w-]/g, '_')}_`)];
  config.permission = {...askRules(guarded), ...withoutBlanketAllows(config.permission, guarded)};
  for (const agent of Object.values(fieldsOf(config.agent)).map(fieldsOf)) {
    if (agent.permission) agent.permission = withoutBlanketAllows(agent.permission, guarded);
  }
};

const server = async ({client}: Host, options: PluginOptions): Promise<Fields> => {
  const {id, folder, usage, resume, guarded, prompted} = options;
  // The settings that name this plugin are inherited by other sessions.
  if (process.env.CLAWD_SESSION !== id) return {};
  const append = (file: string, record: object): void => appendFileSync(file, `${JSON.stringify(record)}\n`);
  const signal = (news: Signal): void => append(signalsFile(folder), news);
  const tracker = conversationTracker(resume, prompted ? 'unknown' : 'idle', signal, (bill) => append(usage, bill));

  const deliver = async (): Promise<void> => {
    const taken = `${mailFile(folder)}.taken`;
    renameSync(mailFile(folder), taken);
    const parts = [{type: 'text', text: readFileSync(taken, 'utf8')}];
    const {conversation, agent, model} = tracker.current();
    const path = {id: conversation};
    // The same agent as before: the default one may be allowed more.
    const stored = fieldsOf(fieldsOf(await client.session.get({path})).data);
    await client.session.promptAsync({path, body: {agent: agent ?? stored.agent, model, parts}});
  };
  // One ring can come as two events, and the second finds no mail.
  watch(bellFile(folder), {persistent: false}, () => void deliver().catch(() => {}));

  tracker.take(undefined, {});
  return {
    config: async (config: Fields) => guarded.length > 0 && narrow(config, guarded),
    event: async ({event}: {event: Fields}) => tracker.take(textOf(event.type), fieldsOf(event.properties)),
  };
};

export default {id: 'clawd', server};
