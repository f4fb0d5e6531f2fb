import {ClawdError} from '../../model/errors.js';
import {oneLine, suggestion} from '../../model/text.js';
import {checkArgs} from '../../protocol/check.js';
import {printOutput} from '../output.js';
import {parse} from '../parse.js';
import {textOutput} from './command.js';
import {allCommands, localCommands} from './commands.js';
import {commandHelp, overviewHelp} from './help.js';

const unknown = (verb: string): ClawdError => {
  const hint = suggestion(verb, Object.keys(allCommands())) || ' "clawd --help" lists them.';
  return new ClawdError('bad_request', `"${oneLine(verb, 40)}" is not a command.${hint}`);
};

const help = (verb: string | undefined): number => {
  const commands = allCommands();
  if (verb === undefined || verb.startsWith('-')) return printOutput(textOutput(overviewHelp(commands)), false);
  const command = Object.hasOwn(commands, verb) ? commands[verb] : undefined;
  if (!command) throw unknown(verb);
  return printOutput(textOutput(commandHelp(verb, command)), false);
};

/** Runs whatever is not a request to the supervisor, and gives the exit status. */
export const run = async ([verb = '', ...words]: string[]): Promise<number> => {
  if (verb === '--version' || verb === '-v') {
    return printOutput({data: {version: CLAWD_VERSION}, text: () => CLAWD_VERSION}, words.includes('--json'));
  }
  if (verb === 'help' || verb === '--help' || verb === '-h') return help(words[0]);
  if (verb === '--json' && words.length === 0) return run(['start', verb]);
  const command = Object.hasOwn(localCommands, verb) ? localCommands[verb] : undefined;
  if (!command) throw unknown(verb);
  const {args, json, help: wantsHelp} = parse(verb, command, words);
  if (wantsHelp) return help(verb);
  checkArgs(command, args);
  const output = await command.run(args as never, json);
  return typeof output === 'number' ? output : printOutput(output, json);
};
