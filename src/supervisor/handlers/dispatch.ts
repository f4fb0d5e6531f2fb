import path from 'node:path';
import {realPath} from '../../config/paths.js';
import {type Opening, refuseForGood} from '../../gate/admit.js';
import {notAllowed} from '../../gate/authority.js';
import type {Caller} from '../../gate/caller.js';
import {ClawdError} from '../../model/errors.js';
import {createSession, isLive, label, person, type Session} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {type Call, type Core, enforce, type Handler} from '../core.js';
import {findSession} from '../find.js';
import {refreshed} from '../identify.js';
import {launch} from '../life/launch.js';
import {newId, passGate, reserve, worldOf} from '../life/reserve.js';
import {digestOf} from '../marker.js';
import {planWorktreeFor} from '../worktrees.js';
import {badRequest, checkTimeout, placeOf, readWish} from './wish.js';

const parentFor = ({core, args}: Call<'dispatch'>, caller: Caller): Session | null => {
  if (args.under === undefined) return caller.session;
  if (caller.kind !== 'person') enforce(notAllowed('You can dispatch only children of your own.'));
  const parent = findSession(core, args.under);
  if (!isLive(parent)) throw new ClawdError('wrong_state', `${label(parent)} has ended, and takes no children.`);
  return parent;
};

/** The root of a caller from outside, made when its first dispatch is admitted. */
const registerRoot = (core: Core, caller: Caller, cwd: string): Session => {
  if (!('origin' in caller)) throw new Error('Only a caller from outside has no session.');
  const {key, process} = caller.origin;
  const place = placeOf(realPath(cwd));
  const kind = caller.agent?.name ?? (process ? 'terminal' : 'scripts');
  const title = process ? `${kind} in ${oneLine(path.basename(place.cwd), 30) || '/'}` : kind;
  const life = {state: 'running', host: {process, pane: null}} as const;
  const fields = {...place, id: newId(core), title, agent: caller.agent?.name ?? person, outside: key, life};
  return core.store.put(createSession(fields, null, Date.now()));
};

export const dispatch: Handler<'dispatch'> = async (call) => {
  const {core, args, context} = call;
  const {store} = core;
  const {key: name, wait: _, ...asked} = args;
  const key =
    name === undefined
      ? null
      : {
          name,
          digest: digestOf(JSON.stringify([context.cwd, Object.entries(asked).sort(([a], [b]) => (a < b ? -1 : 1))])),
        };

  const opening = (claims: readonly string[]): Opening => {
    const caller = refreshed(core, call.caller);
    return {caller, kind: 'child', parent: parentFor(call, caller), resumed: null, claims};
  };
  const earlier = (): Session | undefined => {
    const {parent} = opening([]);
    const keyed = key && parent ? store.openedBy({parent: parent.id, key: key.name}) : undefined;
    if (keyed && keyed.key?.digest !== key?.digest) {
      throw badRequest(
        `The key "${oneLine(name ?? '', 40)}" started ${label(keyed)} with a different request. Use another key.`,
      );
    }
    return keyed ?? store.openedBy({request: context.request});
  };

  if (!earlier()) enforce(refuseForGood(opening([]), worldOf(core)));
  const {fields, start} = readWish(call);
  if (!args.exec && start.task === null)
    throw badRequest('The task is missing. Give a prompt, --file F or --exec -- COMMAND.');
  const timeout = checkTimeout(call, args.timeout);
  const id = newId(core);
  if (args.worktree && !earlier()) {
    // A refusal should cost no git process.
    passGate(core, opening([]));
    Object.assign(fields, await planWorktreeFor(core, {...fields, id}, args.base));
  }

  const repeat = earlier();
  if (repeat) return launch(call, {session: repeat}, start);
  const wanted = opening(fields.claims);
  const {session, undo} = reserve(core, wanted, () => {
    const parent = wanted.parent ?? registerRoot(core, wanted.caller, context.cwd);
    const now = Date.now();
    return createSession({...fields, id, key, timeout, clock: {deadline: now + timeout}}, parent, now);
  });
  const undoAll = (): void => {
    undo();
    const root = store.get(session.root);
    if (root?.outside && store.childrenOf(root.id).length === 0) store.remove(root.id);
  };
  return launch(call, {session, undo: undoAll}, start);
};
