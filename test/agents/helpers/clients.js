import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {execa} from 'execa';

/** The pinned clients. `setup` is the package's own install script, which puts its binary in place. */
export const clients = {
  claude: {name: '@anthropic-ai/claude-code', version: '2.1.358', setup: 'install.cjs'},
  codex: {name: '@openai/codex', version: '0.177.4'},
  gemini: {name: '@google/gemini-cli', version: '0.72.0'},
  opencode: {name: 'opencode-ai', version: '1.19.5', setup: 'postinstall.mjs'},
};

const folder = fileURLToPath(new URL('../../../.agents', import.meta.url));

export const clientsBin = path.join(folder, 'node_modules', '.bin');

export const installClients = async () => {
  const dependencies = Object.fromEntries(Object.values(clients).map(({name, version}) => [name, version]));
  const manifest = JSON.stringify({private: true, dependencies});
  const stamp = path.join(folder, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === manifest) return;

  console.error(`Installing ${Object.keys(clients).join(', ')} into .agents (about 1.2 GB).`);
  mkdirSync(folder, {recursive: true});
  writeFileSync(path.join(folder, 'package.json'), manifest);
  // Whether npm runs install scripts depends on its version and settings, so the two that matter are run by name.
  const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock'];
  await execa('npm', ['install', ...flags], {cwd: folder, stdio: 'inherit'});
  for (const {name, setup} of Object.values(clients).filter((client) => client.setup)) {
    await execa(process.execPath, [setup], {cwd: path.join(folder, 'node_modules', name), stdio: 'inherit'});
  }
  writeFileSync(stamp, manifest);
};
