import {createSession} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import type {Handler} from '../core.js';
import {launch} from '../life/launch.js';
import {newId, reserve} from '../life/reserve.js';
import {planWorktreeFor} from '../worktrees.js';
import {badRequest, readWish} from './wish.js';

export const openRoot: Handler<'new'> = async (call) => {
  const {core, caller, args, context} = call;
  const {fields, start} = readWish(call);
  const {resume: conversation = null} = args;
  if (conversation !== null && !start.program.adapter) throw badRequest('--resume needs one of the built-in agents.');
  if (conversation !== null && !/^\w[\w.-]*$/.test(conversation)) {
    throw badRequest(`--resume: "${oneLine(conversation, 60)}" is not the id of a conversation.`);
  }
  const id = newId(core);
  if (args.worktree) Object.assign(fields, await planWorktreeFor(core, {...fields, id}, args.base));
  const repeat = core.store.openedBy({request: context.request});
  if (repeat) return launch(call, {session: repeat}, start);
  const opening = {caller, kind: 'root', parent: null, resumed: null, claims: fields.claims} as const;
  return launch(
    call,
    reserve(core, opening, () => createSession({...fields, id, conversation}, null, Date.now())),
    start,
  );
};
