import type {Agent} from '../agent.js';
import {countOf, type Fields, fieldsOf, textOf} from '../../model/fields.js';
import {type Bill, usageReader} from '../observe/usage.js';
import {launchOpencode} from './launch.js';
import {watchOpencode} from './watch.js';

const marks = ['OPENCODE', 'OPENCODE_PID'];

const billOf = ({id, at, model, usage}: Fields): Bill => {
  const count = (kind: string): number => countOf(fieldsOf(usage)[kind]);
  const tokens = {input: count('input'), output: count('output'), cacheRead: count('cacheRead')};
  return {
    id: textOf(id),
    at: countOf(at),
    model: textOf(model),
    usage: {...tokens, cacheWrite: count('cacheWrite'), cost: count('cost') || null},
  };
};

export const opencode: Agent = {
  name: 'opencode',
  tested: '1.19.5',
  speaks: 'mcp',
  marks,
  identity: [...marks, 'AGENT'],
  usesTitle: false,
  // The first only asks for the second.
  interruptKeys: ['Escape', 'Escape'],
  launch: launchOpencode,
  watch: watchOpencode,
  usage: (since) => usageReader({marks: ['"usage"'], billOf}, since),
};
