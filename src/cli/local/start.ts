import {ensureRunning} from '../../client/start.js';
import {resolvePaths} from '../../config/paths.js';
import type {Status} from '../../protocol/replies.js';

export const start = (): Promise<Status> => ensureRunning(resolvePaths());
