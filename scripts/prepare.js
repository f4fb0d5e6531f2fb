// Builds, in a clone that may have no packages yet: npm installs none there for a global install from git.
import {existsSync} from 'node:fs';
import {installPackages, run} from './steps.js';

if (!existsSync('node_modules/esbuild')) installPackages();
run(process.execPath, 'scripts/build.js');
