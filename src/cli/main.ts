// Agents run this on every call, so it holds only what a request needs. The rest is in the local bundle.
import {checkArgs} from '../protocol/check.js';
import {declarationOf, isVerb} from '../protocol/requests.js';
import {readFileArgument} from './input.js';
import {printFailure, printOutput} from './output.js';
import {parse} from './parse.js';
import {isUnreachable, runVerb} from './verbs.js';

const local = (): Promise<typeof import('./local/main.js')> => import('./local/main.js');

const showDashboard = async (): Promise<number> => {
  const {attach, hasTerminal} = await import('./attach.js');
  if (!hasTerminal()) return (await local()).run(['start']);
  return attach(undefined, 500).catch(async (error: unknown) => {
    if (!isUnreachable(error)) throw error;
    await (await import('./local/start.js')).start();
    return attach(undefined);
  });
};

const run = async (argv: string[]): Promise<number> => {
  const [verb, ...words] = argv;
  if (verb === undefined) return showDashboard();
  if (!isVerb(verb)) return (await local()).run(argv);
  const declaration = declarationOf(verb);
  const {args, json, help} = parse(verb, declaration, words);
  if (help) return (await local()).run(['help', verb]);
  const file = await readFileArgument(declaration, args);
  checkArgs(declaration, args);
  return printOutput(await runVerb(verb, args, json, {file}), json);
};

export const main = async (argv: string[]): Promise<void> => {
  const end = argv.indexOf('--');
  const json = argv.slice(0, end === -1 ? undefined : end).includes('--json');
  process.exitCode = await run(argv).catch((error: unknown) => printFailure(error, json));
  // A request's output is written by now, and Node's orderly shutdown takes a millisecond.
  if (isVerb(argv[0] ?? '')) process.exit();
};
