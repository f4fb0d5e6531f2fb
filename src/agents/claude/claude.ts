import type {Agent} from '../agent.js';
import {launchClaude} from './launch.js';
import {readRule} from './settings.js';
import {claudeUsage} from './usage.js';
import {watchClaude} from './watch.js';

const marks = ['CLAUDECODE'];

// Not every CLAUDE_CODE_ variable: the rest are the user's settings.
const conversationVariables = [
  'SESSION_ID',
  'CHILD_SESSION',
  'CHILD_NOTES_DIR',
  'ENTRYPOINT',
  'EXECPATH',
  'MESSAGING_SOCKET',
  'MESSAGING_TOKEN',
  'SESSION_ATTENDED',
  'STARTER_READS_FOLDER_SETTINGS',
  'PERSONS_COREDUMP_FILTER',
].map((name) => `CLAUDE_CODE_${name}`);

export const claude: Agent = {
  name: 'claude',
  tested: '2.1.358',
  speaks: 'cli',
  marks,
  identity: [...marks, 'AI_AGENT', 'CLAUDE_PID', 'CLAUDE_EFFORT', 'CLAUDE_PROJECT_DIR', ...conversationVariables],
  usesTitle: false,
  interruptKeys: ['Escape'],
  launch: launchClaude,
  watch: watchClaude,
  usage: claudeUsage,
  readRule,
};
