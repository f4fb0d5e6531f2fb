import {agentProgram} from '../../agents/resolve.js';
import {mayActOn} from '../../gate/authority.js';
import {ceilingOf, checkReach, isRestricted} from '../../gate/permissions.js';
import {ClawdError} from '../../model/errors.js';
import {isWider} from '../../model/permissions.js';
import {freshRun, isAgent, isLive, label, type Session} from '../../model/session.js';
import {briefFile} from '../../store/session-files.js';
import {type Call, enforce, type Handler} from '../core.js';
import {findSession} from '../find.js';
import {refreshed} from '../identify.js';
import {launch} from '../life/launch.js';
import {reserve} from '../life/reserve.js';
import {badRequest, checkInstalled, checkTimeout, environmentOf, existingFolder, fixedLevel} from './wish.js';

const taskFor = ({core, args}: Call<'resume'>, {id, conversation, parent}: Session): string | null => {
  const next = args.prompt?.trim() ? args.prompt : null;
  if (conversation !== null) return next ?? (parent === null ? null : 'Carry on with your task.');
  // A custom agent has no conversation that clawd could name, so it starts again and is told what came before.
  const before = `Your first brief is in ${briefFile(core.paths, {id, run: 1})}; \`clawd show ${id}\` has your earlier results.`;
  return `${next ?? 'Carry on with your task.'}\n\n${before}`;
};

export const resume: Handler<'resume'> = (call) => {
  const {core, args, context} = call;
  const {store} = core;
  const caller = refreshed(core, call.caller);
  const repeat = store.openedBy({request: context.request});
  const old = repeat ?? findSession(core, args.id);
  enforce(mayActOn(caller, {...old, takenOver: false}, store.get));
  if (!isAgent(old))
    throw badRequest(`${label(old)} ran no agent of clawd's, so it has no conversation. Start it anew.`);
  const program = agentProgram(core.settings, old.agent);
  const start = {program, env: environmentOf(call), task: taskFor(call, old), occasion: 'resume'} as const;
  if (repeat) return launch(call, {session: repeat}, start);

  if (isLive(old)) throw new ClawdError('wrong_state', `${label(old)} has not ended. Use send to talk to it.`);
  enforce(checkReach(caller, {exec: false, level: fixedLevel(program), place: null}, old));
  checkInstalled(call, program, start.env, existingFolder(old.cwd));
  const parent = old.parent === null ? null : store.require(old.parent);
  const timeout =
    parent && checkTimeout(call, args.timeout ?? Math.min(old.timeout ?? Infinity, core.settings.limits.maxTimeout));
  // It may have been given more, by a person or by a parent that had more then.
  const ceiling = ceilingOf(caller);
  const narrows =
    isRestricted(caller) && (old.permissions ? isWider(old.permissions, ceiling) : caller.agent?.level !== null);
  const permissions = narrows && program.adapter ? ceiling : old.permissions;

  const opening = {caller, kind: parent ? 'child' : 'root', parent, resumed: old, claims: old.claims} as const;
  const reserved = reserve(core, opening, () => {
    const now = Date.now();
    return {
      ...old,
      ...freshRun,
      run: old.run + 1,
      startedAt: now,
      request: context.request,
      permissions,
      timeout,
      clock: timeout === null ? null : {deadline: now + timeout},
      pending: old.pending.filter(({kind}) => kind !== 'reminder'),
    };
  });
  return launch(call, reserved, start);
};
