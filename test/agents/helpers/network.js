import {spawnSync} from 'node:child_process';

const raiseLoopback = ['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'];

const ownUser = ['unshare', `--map-user=${process.getuid()}`, `--map-group=${process.getgid()}`];

const wrappers = [
  ['unshare', '--net', ...raiseLoopback],
  // Another user is root just long enough to raise the interface.
  ['unshare', '--net', '--map-root-user', ...raiseLoopback, ...ownUser],
];

/** The command, wrapped so that it has no network but loopback, where the machine allows that. */
export const loopbackOnly = (command) => {
  const wrapper = wrappers.find(([file, ...args]) => spawnSync(file, [...args, 'true']).status === 0);
  if (!wrapper) console.error('No network namespace is to be had here, so the clients can reach the network.');
  return [...(wrapper ?? []), ...command];
};
