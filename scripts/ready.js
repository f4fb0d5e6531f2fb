// Makes a fresh clone ready to run: installs the packages, builds, and sees to tmux.
import {statSync} from 'node:fs';
import {installPackages, run} from './steps.js';

const changedAt = (file) => statSync(file, {throwIfNoEntry: false})?.mtimeMs ?? 0;
// npm writes the two within a moment of each other, in either order.
const isOlder = (file, than) => changedAt(file) < changedAt(than) - 2000;

if (isOlder('node_modules/.package-lock.json', 'package-lock.json')) installPackages();
run(process.execPath, 'scripts/build.js');
await import('./tmux.js');
