import {hasTerminal} from '../attach.js';
import {type LocalCommand, localCommand} from './command.js';

export const tour: Record<string, LocalCommand> = {
  demo: localCommand(
    {
      summary: 'Watch scripted agents meet the real gate, in a minute. Needs no agent or key.',
      example: 'clawd demo',
      params: {},
    },
    async () => (await import('../../demo/demo.js')).playDemo(hasTerminal()),
  ),
};
