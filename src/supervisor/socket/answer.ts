import {setTimeout as sleep} from 'node:timers/promises';
import {isRefusal, toFailure} from '../../model/errors.js';
import type {Context, Frame} from '../../protocol/frames.js';
import type {Core} from '../core.js';
import {identify} from '../identify.js';
import {route} from '../route.js';
import type {Exchange} from './listen.js';
import {checkRequest, parseRequest} from './request.js';

const isUpgrade = ({version, build}: Context): boolean =>
  build !== CLAWD_BUILD && version.localeCompare(CLAWD_VERSION, 'en', {numeric: true}) >= 0;

export const answer = async (core: Core, {pid, line, ...exchange}: Exchange): Promise<Frame> => {
  const request = parseRequest(line);
  const {args, context} = request;
  const caller = await identify(core, pid, context);
  // Only the person's installation replaces the supervisor; a session's could be anything.
  if (caller.kind === 'person' && isUpgrade(context) && request.verb !== 'stop') return {outdated: process.pid};
  try {
    return {reply: await route(checkRequest(request), {...exchange, core, caller, args, context})};
  } catch (error) {
    // A caller that floods the socket gets its next turn after the dispatches that are under way.
    if (core.launches.size > 0 && isRefusal(toFailure(error).code)) {
      await Promise.race([Promise.allSettled(core.launches.values()), sleep(20)]);
    }
    throw error;
  }
};
