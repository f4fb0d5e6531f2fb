import {stopInstance} from '../../client/stop.js';
import {resolvePaths} from '../../config/paths.js';
import type {Args} from '../../protocol/requests.js';
import {askConsent} from '../consent.js';
import type {Output} from '../output.js';
import {outputOf} from '../verbs.js';

export const stop = async ({yes = false}: Args<'stop'>, json: boolean): Promise<Output> => {
  const paths = resolvePaths();
  const stopped = await stopInstance(paths, yes).catch(async (error: unknown) => {
    if (json) throw error;
    await askConsent(error, 'End them (y), or do nothing (N)?', 'y');
    return stopInstance(paths, true);
  });
  return stopped ? outputOf('stop', stopped) : {data: {closed: 0}, text: () => 'clawd is not running.'};
};
