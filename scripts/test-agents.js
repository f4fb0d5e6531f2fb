// Runs test/agents/real, or the files and ava options given, with the real clients and a scripted model.
import {spawnSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';
import {installClients} from '../test/agents/helpers/clients.js';
import {loopbackOnly} from '../test/agents/helpers/network.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

await installClients();
const ava = [process.execPath, 'node_modules/.bin/ava', '--config', 'test/agents/helpers/ava.config.js'];
const [file, ...args] = loopbackOnly([...ava, ...process.argv.slice(2)]);
process.exitCode = spawnSync(file, args, {stdio: 'inherit'}).status ?? 1;
