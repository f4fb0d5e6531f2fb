import path from 'node:path';
import type {UsageReader} from '../agent.js';
import {countOf, type Fields, fieldsOf, textOf, timeOf} from '../../model/fields.js';
import {type Bill, transcriptsIn, usageReader} from '../observe/usage.js';

const billOf = ({message, timestamp}: Fields): Bill => {
  const {id, model, usage} = fieldsOf(message);
  const tokens = fieldsOf(usage);
  return {
    id: textOf(id),
    at: timeOf(timestamp),
    model: textOf(model),
    usage: {
      input: countOf(tokens.input_tokens),
      output: countOf(tokens.output_tokens),
      cacheRead: countOf(tokens.cache_read_input_tokens),
      cacheWrite: countOf(tokens.cache_creation_input_tokens),
      cost: null,
    },
  };
};

/** Claude Code writes a conversation's cost so far when it leaves it. `now` is null while that is out of date. */
type Cost = {before: number | null; now: number | null; counted: boolean};

export const claudeUsage = (since: number): UsageReader => {
  const costs = new Map<string, Cost>();

  const take = (record: Fields, file: string): Bill | null => {
    const cost = costs.get(file) ?? {before: 0, now: 0, counted: false};
    costs.set(file, cost);
    if (record.type === 'cost-state') {
      cost.now = record.hasUnknownModelCost === false ? countOf(record.totalCostUSD) : null;
    }
    const bill = record.type === 'assistant' ? billOf(record) : null;
    if (bill && bill.model !== '<synthetic>') {
      if (bill.at >= since && !cost.counted) Object.assign(cost, {before: cost.now, counted: true});
      cost.now = null;
    }
    return bill;
  };

  const subagents = (transcript: string) => transcriptsIn(path.join(transcript.replace(/\.jsonl$/, ''), 'subagents'));
  const read = usageReader({marks: ['"output_tokens"', '"cost-state"'], billOf: take, subagents}, since);

  return async (transcripts) => {
    const totals = await read(transcripts);
    const spent = transcripts
      .flatMap((file) => costs.get(file) ?? [])
      .filter(({counted}) => counted)
      .map(({before, now}) => (before === null || now === null || now < before ? NaN : now - before));
    const total = spent.reduce((sum, part) => sum + part, 0);
    // The figure covers all models, and only the sum is ever shown.
    if (total > 0) [...totals.values()].forEach((usage, index) => (usage.cost = index === 0 ? total : 0));
    return totals;
  };
};
