import type {Agent} from '../agent.js';
import {launchGemini} from './launch.js';
import {geminiUsage} from './usage.js';
import {watchGemini} from './watch.js';

const marks = ['GEMINI_CLI'];

export const gemini: Agent = {
  name: 'gemini',
  tested: '0.72.0',
  speaks: 'cli',
  marks,
  identity: [...marks, 'GEMINI_CLI_IN_SHELL', 'GEMINI_CLI_NO_RELAUNCH', 'GEMINI_CLI_NESTED_SESSION'],
  usesTitle: true,
  interruptKeys: ['Escape'],
  launch: launchGemini,
  watch: watchGemini,
  usage: geminiUsage,
};
