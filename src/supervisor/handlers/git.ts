import {ClawdError} from '../../model/errors.js';

export const unfinished = (): never => {
  throw new ClawdError('internal', 'This command is not built yet.');
};

export const diff = unfinished;
export const merge = unfinished;
export const clean = unfinished;
