import {installedBinary, realPath} from '../../config/paths.js';
import {which} from '../../os/which.js';

/** The words that run this clawd from another program's settings, whatever PATH that program has. */
export const clawdCommand = (env: NodeJS.ProcessEnv): [node: string, clawd: string] => {
  // A package manager's link outlives the versioned folder that it points to.
  const linked = which('node', env.PATH);
  return [linked && realPath(linked) === process.execPath ? linked : process.execPath, installedBinary()];
};
