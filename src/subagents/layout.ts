import {existsSync, readdirSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import {textOf} from '../model/fields.js';
import {listFolder, readFields, unlessMissing} from './files.js';

/** Claude Code's own folder. */
export const claudeFolder = (env: NodeJS.ProcessEnv): string =>
  path.resolve(env.CLAUDE_CONFIG_DIR || path.join(env.HOME || homedir(), '.claude'));

/** A conversation's folder, from its main transcript or from that of any of its subagents. */
export const conversationFolder = (transcript: string): string =>
  /^(.*)\/subagents\/(?:workflows\/[^/]+\/)?agent-[^/]+$/.exec(transcript)?.[1] ?? transcript.replace(/\.jsonl$/, '');

/** The folder of every conversation that has had a subagent. */
export const allConversations = (claude: string): string[] => {
  const folders = (parent: string): string[] =>
    unlessMissing(() => readdirSync(parent, {withFileTypes: true}), [])
      .filter((entry) => !entry.isFile())
      .map(({name}) => path.join(parent, name));
  return folders(path.join(claude, 'projects'))
    .flatMap(folders)
    .filter((folder) => existsSync(path.join(folder, 'subagents')));
};

/** The transcripts of one subagent, without their extension. After `/clear` it has files in two conversations. */
export type AgentFiles = {id: string; workflow: string | undefined; stems: string[]};

export const findAgents = (conversations: Iterable<string>): AgentFiles[] => {
  const agents = new Map<string, AgentFiles>();
  const visit = (folder: string, workflow?: string): void => {
    let previous = '/';
    for (const name of listFolder(folder)) {
      // A subagent's meta file is listed right after its transcript.
      if (name === previous + 'meta.json') continue;
      if (name === 'workflows') {
        for (const run of listFolder(`${folder}/${name}`))
          if (!run.includes('.')) visit(`${folder}/${name}/${run}`, run);
      }
      const extension = name.endsWith('.jsonl') ? 'jsonl' : 'meta.json';
      if (!name.startsWith('agent-') || !name.endsWith(`.${extension}`)) continue;
      previous = name.slice(0, -extension.length);
      const id = previous.slice('agent-'.length, -1);
      const stem = `${folder}/agent-${id}`;
      const known = agents.get(id);
      if (known) known.stems.push(stem);
      else agents.set(id, {id, workflow, stems: [stem]});
    }
  };
  for (const conversation of conversations) visit(`${conversation}/subagents`);
  return [...agents.values()];
};

export type Client = {startedAt: number; conversation: string | undefined; cwd: string | undefined};

/** What a running Claude Code process has written about itself. */
export const readClient = (folder: string, pid: string): Client | null => {
  const {startedAt, sessionId, cwd} = readFields(path.join(folder, 'sessions', `${pid}.json`)) ?? {};
  return typeof startedAt === 'number' ? {startedAt, conversation: textOf(sessionId), cwd: textOf(cwd)} : null;
};
