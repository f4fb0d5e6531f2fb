import {ask, type AskOptions} from '../client/ask.js';
import {ClawdError} from '../model/errors.js';
import type {Reply} from '../protocol/replies.js';
import type {Args, Verb} from '../protocol/requests.js';
import type {LogEvent} from '../protocol/views.js';
import {askConsent} from './consent.js';
import {type Output, print, warn} from './output.js';
import {renderEvent} from './render/figures.js';
import {renderReply} from './render/replies.js';
import {styleFor} from './render/style.js';
import {waitFor} from './waiting.js';

type Run<V extends Verb> = (args: Args<V>, json: boolean, options: AskOptions) => Promise<Output>;

export const outputOf = <V extends Verb>(verb: V, data: Reply<V>): Output => ({
  data,
  text: () => {
    if ('warnings' in data) for (const warning of data.warnings) warn(`clawd: ${warning}`);
    return renderReply(verb, data, styleFor());
  },
});

export const isUnreachable = (error: unknown): boolean => error instanceof ClawdError && error.code === 'unreachable';

/** The verbs that do more than ask once and print the answer. */
const special: {[V in Verb]?: Run<V>} = {
  new: async (args, _, options) => {
    const reply = await ask('new', args, {...options, patience: 2000}).catch(async (error: unknown) => {
      if (!isUnreachable(error)) throw error;
      await (await import('./local/start.js')).start();
      return ask('new', args, options);
    });
    return outputOf('new', reply);
  },
  dispatch: async ({wait, ...args}, json, options) => {
    const reply = await ask('dispatch', args, options);
    if (!wait) return outputOf('dispatch', reply);
    if (!json) for (const warning of reply.warnings) warn(`clawd: ${warning}`);
    const waited = await waitFor({ids: [reply.session.id]}, json);
    const data = waited.data as Reply<'wait'>;
    return {...waited, data: {...reply, ...data, session: data.sessions[0]}};
  },
  wait: waitFor,
  close: async (args, json) => {
    const reply = await ask('close', args).catch(async (error: unknown) => {
      if (json) throw error;
      const letter = await askConsent(error, 'End them too (y), keep them (k), or do nothing (N)?', 'yk');
      return ask('close', {...args, ...(letter === 'y' ? {yes: true} : {keepChildren: true})});
    });
    return outputOf('close', reply);
  },
  events: async (args, json) => {
    const style = styleFor();
    const printed = new Map<number, number>();
    const onProgress = (events: unknown): void => {
      for (const event of events as LogEvent[]) {
        // A restarted supervisor sends its latest events again.
        if (printed.get(event.seq) !== event.count) print(json ? JSON.stringify(event) : renderEvent(event, style));
        printed.set(event.seq, event.count).delete(event.seq - 2000);
      }
    };
    return outputOf('events', await ask('events', args, {onProgress}));
  },
  limits: async (args) => {
    const reply = await ask('limits', args).catch(async (error: unknown) => {
      if (!isUnreachable(error)) throw error;
      return (await import('./local/limits.js')).limitsOnFile();
    });
    return outputOf('limits', reply);
  },
  stop: async (args, json) => (await import('./local/stop.js')).stop(args, json),
  attach: async ({id}) => ({data: {}, text: () => '', exitCode: await (await import('./attach.js')).attach(id)}),
};

export const runVerb = async <V extends Verb>(
  verb: V,
  args: Args<V>,
  json: boolean,
  options: AskOptions,
): Promise<Output> => special[verb]?.(args, json, options) ?? outputOf(verb, await ask(verb, args, options));
