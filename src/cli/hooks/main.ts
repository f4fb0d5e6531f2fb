import {writeSync} from 'node:fs';
import {messageOf} from '../../model/errors.js';
import {claims} from './claims.js';
import type {Hook} from './hook.js';
import {subagentCap} from './subagent-cap.js';

const hooks = new Map<string, Hook>([
  ['subagent-cap', subagentCap],
  ['claims', claims],
]);

// process.stdout and process.stderr each take milliseconds to set up.
const finish = (exitCode: number, text: string): void => {
  process.exitCode = exitCode;
  writeSync(exitCode === 0 ? 1 : 2, `${text}\n`);
};

/** Claude Code blocks a tool call on exit status 2, so only a refusal gives it. A fault gives 1, which it shows. */
export const main = async ([, name = '', ...args]: string[]): Promise<void> => {
  const hook = hooks.get(name);
  if ([name, ...args].some((word) => word === '--help' || word === '-h')) {
    return finish(0, (hook ? [hook] : [...hooks.values()]).map(({help}) => help).join('\n\n'));
  }
  if (!hook) return finish(1, `clawd hook: "${name}" is no hook. Use one of: ${[...hooks.keys()].join(', ')}.`);
  try {
    const refusal = await hook.run(args);
    if (refusal !== null) finish(2, refusal);
  } catch (error) {
    finish(1, `clawd: warning: ${hook.unchecked}, so the call goes ahead. ${messageOf(error)}`);
  }
};
