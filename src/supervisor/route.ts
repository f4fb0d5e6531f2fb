import {builtInAgent} from '../agents/built-in.js';
import {mayAsk, notAllowed} from '../gate/authority.js';
import {checkFile, isRestricted} from '../gate/permissions.js';
import {realPath} from '../config/paths.js';
import {isRefusal, toFailure} from '../model/errors.js';
import type {Reply} from '../protocol/replies.js';
import {declarationOf, type Verb} from '../protocol/requests.js';
import {type Call, enforce, type Handler, logFault} from './core.js';
import {close, stop} from './handlers/close.js';
import {dispatch} from './handlers/dispatch.js';
import {clean, diff, merge} from './handlers/git.js';
import {handoff} from './handlers/handoff.js';
import {inbox, send} from './handlers/messages.js';
import {openRoot} from './handlers/new.js';
import {pause, unpause} from './handlers/pause.js';
import {events, logs, ls, show, status, usage, whoami} from './handlers/read.js';
import {reload} from './handlers/reload.js';
import {done, note} from './handlers/report.js';
import {resume} from './handlers/resume.js';
import {attach, extend, release, takeover} from './handlers/step-in.js';
import {wait} from './handlers/wait.js';
import {agentEnvironment} from './handlers/wish.js';
import {nameOf} from './identify.js';
import {limitsView} from './meters.js';

const handlers: {[V in Verb]: Handler<V>} = {
  new: openRoot,
  dispatch,
  wait,
  done,
  note,
  send,
  inbox,
  ls,
  show,
  logs,
  whoami,
  limits: ({core}) => limitsView(core),
  usage,
  events,
  status,
  close,
  resume,
  handoff,
  pause,
  unpause,
  attach,
  takeover,
  release,
  extend,
  diff,
  merge,
  clean,
  reload,
  stop,
};

const enforceFile = ({caller, context}: Pick<Call, 'caller' | 'context'>, file: string): void => {
  const cwd = caller.kind === 'session' ? caller.session.cwd : realPath(context.cwd);
  enforce(checkFile(caller, file, cwd));
  if (!caller.agent || !isRestricted(caller)) return;
  const rule = builtInAgent(caller.agent.name)?.readRule?.(file, {cwd, env: agentEnvironment(caller)});
  if (rule) enforce(notAllowed(`Your user's rule ${rule} covers ${file}, so --file does not read it.`));
};

/** Answers a request whose arguments have been checked. Every caller comes through here, the dashboard too. */
export const route = async <V extends Verb>(verb: V, call: Call<V>): Promise<Reply<V>> => {
  const {core, caller, context} = call;
  try {
    enforce(mayAsk(caller, verb, declarationOf(verb).access === 'person'));
    if (context.file !== undefined) enforceFile(call, context.file);
    return await handlers[verb](call);
  } catch (error) {
    const {code, message} = toFailure(error);
    if (code === 'internal') logFault(core, error);
    // Being asked for consent is no refusal.
    if (isRefusal(code) && code !== 'has_children') {
      const session = caller.kind === 'person' ? null : (caller.session?.id ?? null);
      core.events.add({type: 'refused', session, who: nameOf(caller), code, text: `${verb} refused: ${message}`});
    }
    throw error;
  }
};
