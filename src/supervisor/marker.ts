import {createHash, randomBytes} from 'node:crypto';
import {markerVariable} from '../agents/environment.js';
import {system} from '../os/system.js';
import type {Core} from './core.js';

// A marker is a random value in a session's environment. It still names the session when a process has left its
// ancestry behind. Only its digest is stored, and its prefix tells this instance's markers from another's.

export const digestOf = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 22);

const prefix = ({paths}: Core): string => `${digestOf(paths.state).slice(0, 8)}.`;

export const newMarker = (core: Core): string => prefix(core) + randomBytes(16).toString('hex');

/** The digest of the marker that a process carries, if it has one of this instance's. */
export const markerOf = (core: Core, pid: number): string | null => {
  const marker = system.environment(pid)?.[markerVariable];
  return marker?.startsWith(prefix(core)) ? digestOf(marker) : null;
};
