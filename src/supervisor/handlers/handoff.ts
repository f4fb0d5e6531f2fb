import {agentProgram} from '../../agents/resolve.js';
import {type Opening, refuseForGood} from '../../gate/admit.js';
import {checkReach} from '../../gate/permissions.js';
import {createSession, freshAccount, type Session} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {copyMessages} from '../../store/session-files.js';
import {type Core, enforce, type Handler} from '../core.js';
import {descendantsOf} from '../find.js';
import {launch} from '../life/launch.js';
import {newId, reserve, worldOf} from '../life/reserve.js';
import {badRequest, checkInstalled, environmentOf, existingFolder, fixedLevel} from './wish.js';

/** How long the old root may take to end its turn: one that is known to be at work, and any other. */
const windUp = {working: 30_000, otherwise: 5000};

const moveTree = (core: Core, from: string, to: string): void => {
  for (const {id, parent} of descendantsOf(core, from))
    core.store.update(id, {root: to, parent: parent === from ? to : parent});
};

const successorOf = (old: Session, fields: Pick<Session, 'id' | 'title' | 'request'>): Session => {
  const {agent, cwd, repository, branch, model, permissions, claims, account} = old;
  const pending = old.pending.filter(({kind}) => kind !== 'reminder');
  return createSession(
    {...fields, agent, cwd, repository, branch, model, permissions, claims, account, pending},
    null,
    Date.now(),
  );
};

export const handoff: Handler<'handoff'> = (call) => {
  const {core, caller, args, context} = call;
  const {store} = core;
  const old = caller.session;
  const opening: Opening = {caller, kind: 'handoff', parent: null, resumed: null, claims: old?.claims ?? []};
  const repeat = store.openedBy({request: context.request});
  if (!repeat) enforce(refuseForGood(opening, worldOf(core)));
  if (!old) throw badRequest('clawd holds no work of yours to hand off. Ask the person to open a new session.');
  const program = agentProgram(core.settings, old.agent);
  const start = {program, env: environmentOf(call), task: args.document, occasion: 'handoff'} as const;
  if (repeat) return launch(call, {session: repeat}, start);
  enforce(checkReach(caller, {exec: false, level: fixedLevel(program), place: null}, old));
  checkInstalled(call, program, start.env, existingFolder(old.cwd));

  const title = args.title === undefined ? old.title : oneLine(args.title, 200);
  const {session, undo} = reserve(core, opening, () => {
    const next = successorOf(old, {id: newId(core), title, request: context.request});
    if (next.pending.length > 0) copyMessages(core.paths, old.id, next.id);
    return next;
  });
  // In the same write as the new root, so that no crash can leave the work with both or with neither.
  moveTree(core, old.id, session.id);
  const leaveAt =
    old.outside === null ? Date.now() + (old.activity === 'working' ? windUp.working : windUp.otherwise) : null;
  store.update(old.id, {handedTo: session.id, account: freshAccount, claims: [], pending: [], leaveAt});
  const undoAll = (): void => {
    moveTree(core, session.id, old.id);
    store.update(old.id, {
      handedTo: null,
      leaveAt: old.leaveAt,
      account: store.require(session.id).account,
      claims: old.claims,
      pending: old.pending,
    });
    undo();
  };
  return launch(call, {session, undo: undoAll}, start);
};
