import {open, stat} from 'node:fs/promises';
import path from 'node:path';
import type {UsageReader} from '../agent.js';
import {countOf, type Fields, fieldsOf, textOf, timeOf} from '../../model/fields.js';
import {type Bill, usageReader} from '../observe/usage.js';
import {rolloutsBetween, threadOf} from './rollouts.js';

const billOf = ({type, timestamp, payload}: Fields): Bill | null => {
  if (type !== 'token_usage_record') return null;
  const {response_id, model, usage} = fieldsOf(payload);
  const tokens = fieldsOf(usage);
  const cacheRead = countOf(tokens.cached_input_tokens);
  const cacheWrite = countOf(tokens.cache_write_input_tokens);
  // Its input includes the cached tokens, and its output the reasoning.
  const input = countOf(countOf(tokens.input_tokens) - cacheRead - cacheWrite);
  return {
    id: textOf(response_id),
    at: timeOf(timestamp),
    model: textOf(model),
    usage: {input, output: countOf(tokens.output_tokens), cacheRead, cacheWrite, cost: null},
  };
};

/** The thread that a rollout belongs to, which for a subagent at any depth is the main one. It is in the first line. */
const readOwner = async (rollout: string): Promise<string | undefined> => {
  const handle = await open(rollout);
  const {buffer} = await handle.read(Buffer.alloc(2048), 0, 2048, 0).finally(() => handle.close());
  return /"session_id":"([^"]+)"/.exec(buffer.toString())?.[1];
};

export const codexUsage = (since: number): UsageReader => {
  const owners = new Map<string, string | undefined>();
  const subagents = async (transcript: string): Promise<string[]> => {
    const begun = await stat(transcript).then(
      ({birthtimeMs}) => birthtimeMs || since,
      () => Date.now(),
    );
    const rollouts = rolloutsBetween(path.resolve(transcript, '../../../..'), begun, Date.now());
    for (const file of rollouts) {
      if (!owners.get(file)) owners.set(file, await readOwner(file).catch(() => undefined));
    }
    return rollouts.filter((file) => file !== transcript && owners.get(file) === threadOf(transcript));
  };
  return usageReader({marks: ['"token_usage_record"'], billOf, subagents}, since);
};
