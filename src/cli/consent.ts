import {ClawdError} from '../model/errors.js';
import {warn} from './output.js';
import {askLetter} from './question.js';

/**
 * At a terminal, turns a `has_children` refusal into a question, and gives the letter chosen. Anywhere else, or if
 * the person declines, it throws.
 */
export const askConsent = async (error: unknown, question: string, letters: string): Promise<string> => {
  if (!(error instanceof ClawdError) || error.code !== 'has_children' || !process.stdin.isTTY || !process.stderr.isTTY)
    throw error;
  // The last line tells a script which option to add.
  warn(error.message.slice(0, error.message.lastIndexOf('\n')));
  const letter = await askLetter(question);
  if (!letters.includes(letter)) throw new ClawdError('has_children', 'Nothing was ended.');
  return letter;
};
