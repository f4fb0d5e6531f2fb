import type {Core} from '../core.js';
import {publishClaims} from './claims.js';
import {keepHistory} from './history.js';

/** Looks after the files in the state folder that follow from the sessions. */
export const keepHouse = (core: Core): void => {
  publishClaims(core);
  keepHistory(core);
};
