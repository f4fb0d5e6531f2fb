// Builds, in a clone that may have no packages yet: npm installs none there for a global install from git.
import {existsSync} from 'node:fs';
import {fail, installPackages, run} from './steps.js';

// Without that option, npm installs a link to its temporary clone and then deletes the clone.
const {_PACOTE_NO_PREPARE_: fromGit, npm_config_global: global, npm_config_install_links: copies} = process.env;
if (fromGit && global === 'true' && copies !== 'true') fail('To install clawd from git, add --install-links.');

if (!existsSync('node_modules/esbuild')) installPackages();
run(process.execPath, 'scripts/build.js');
