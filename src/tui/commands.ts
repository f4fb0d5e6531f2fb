import type {Failure} from '../model/errors.js';
import type {Reply} from '../protocol/replies.js';
import type {Args, Verb} from '../protocol/requests.js';
import type {Action} from './state.js';

/** A request to the supervisor, and what follows its answer. */
export type Request = {
  type: 'ask';
  verb: Verb;
  args: object;
  done: (reply: never) => Command[];
  /** Returns nothing for a failure that should only be shown. */
  failed?: (failure: Failure) => Command[] | undefined;
};

/** All that a key or a click can cause: a change of the view, or something outside it. */
export type Command =
  | Action
  | Request
  | {type: 'attach'; id: string}
  | {type: 'detach'}
  | {type: 'demo'}
  | {type: 'redraw'}
  | {type: 'press'; key: string}
  | {type: 'scrollBy'; lines?: number; pages?: number};

export const ask = <V extends Verb>(
  verb: V,
  args: Args<V>,
  done: (reply: Reply<V>) => Command[],
  failed?: Request['failed'],
): Request => ({type: 'ask', verb, args, done, failed});

export const say = (text: string, tone: 'good' | 'warn' | 'bad' = 'good'): Command => ({
  type: 'set',
  view: {notice: {text, tone}},
});
