import path from 'node:path';
import type {UsageReader} from '../agent.js';
import {countOf, type Fields, fieldsOf, textOf, timeOf} from '../../model/fields.js';
import {namesIn} from '../observe/folders.js';
import {type Bill, transcriptsIn, usageReader} from '../observe/usage.js';

const billOf = ({id, timestamp, model, tokens}: Fields): Bill => {
  const {input, cached, tool, output, thoughts} = fieldsOf(tokens);
  const usage = {
    // Its input includes the cached tokens, but its output leaves out the thoughts.
    input: countOf(countOf(input) - countOf(cached)) + countOf(tool),
    output: countOf(output) + countOf(thoughts),
    cacheRead: countOf(cached),
    cacheWrite: 0,
    cost: null,
  };
  return {id: textOf(id), at: timeOf(timestamp), model: textOf(model), usage};
};

/** They are in a folder named for the conversation, whose first eight characters end the transcript's name. */
const subagents = async (transcript: string): Promise<string[]> => {
  const chats = path.dirname(transcript);
  const folder = namesIn(chats).find((name) => name.startsWith(path.basename(transcript, '.jsonl').slice(-8)));
  return folder ? transcriptsIn(path.join(chats, folder)) : [];
};

export const geminiUsage = (since: number): UsageReader => usageReader({marks: ['"tokens"'], billOf, subagents}, since);
