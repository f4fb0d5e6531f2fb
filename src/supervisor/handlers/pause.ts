import {mayPause} from '../../gate/authority.js';
import {freshAccount, has, withoutFlag} from '../../model/session.js';
import {interruptTree} from '../care/brake.js';
import {enforce, type Handler, logEvent} from '../core.js';
import {findSession} from '../find.js';
import {nameOf} from '../identify.js';
import {changeAccount} from '../life/reserve.js';
import {viewOf} from '../views.js';

export const pause: Handler<'pause'> = async ({core, caller, args}) => {
  const {store} = core;
  // With no id the person means everything, and an agent its own tree.
  const member =
    args.id === undefined ? (caller.kind === 'person' ? null : caller.session) : findSession(core, args.id);
  const root = member && store.require(member.root);
  enforce(mayPause(caller, root));
  if (root) changeAccount(core, root.id, ({paused}) => ({paused: paused ?? 'asked'}));
  else store.set({paused: true});
  const interrupted = interruptTree(core, root?.id ?? null);
  logEvent(core, 'control', root, `paused by ${nameOf(caller)}`);
  // The brake stays on even if the disk is full.
  await store.save();
  return {session: root && viewOf(core, root.id), interrupted};
};

export const unpause: Handler<'unpause'> = async ({core, args}) => {
  const {store} = core;
  const root = args.id === undefined ? null : store.require(findSession(core, args.id).root);
  if (root) changeAccount(core, root.id, () => freshAccount);
  else store.set({paused: false});
  for (const session of store.live()) {
    if (session.root !== root?.id || !has(session, 'overBudget')) continue;
    store.update(session.id, {...withoutFlag(session, 'overBudget'), leaveAt: session.report ? session.leaveAt : null});
  }
  logEvent(core, 'control', root, root ? 'unpaused, with a fresh allowance' : 'unpaused');
  await store.save();
  return {session: root && viewOf(core, root.id)};
};
