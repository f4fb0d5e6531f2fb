import type {Agent} from '../agent.js';
import {launchCodex} from './launch.js';
import {codexUsage} from './usage.js';
import {watchCodex} from './watch.js';

const marks = ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'];

export const codex: Agent = {
  name: 'codex',
  tested: '0.177.4',
  speaks: 'mcp',
  marks,
  identity: [...marks, 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_CI'],
  usesTitle: true,
  interruptKeys: ['Escape'],
  launch: launchCodex,
  watch: watchCodex,
  usage: codexUsage,
};
