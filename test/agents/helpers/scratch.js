import {mkdirSync, mkdtempSync, realpathSync, rmSync} from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {clientsBin} from './clients.js';
import {homes, write} from './homes.js';
import {startModel} from './model.js';

/**
 * A new user of the real clients: a home, a git repository that each client trusts, a scripted model, and an
 * environment built from nothing. `settings` adds to each client's own, as in `{claude: {hooks}, codex: 'toml'}`.
 */
export const scratch = async (t, settings = {}) => {
  // Not under /tmp: Codex's sandbox may write there, and it keeps no helper binaries there.
  const root = realpathSync(mkdtempSync('/var/tmp/clawd-'));
  const [home, repo, temporary] = ['home', 'repo', 'tmp'].map((name) => path.join(root, name));
  const model = await startModel();
  t.teardown(() => {
    model.close();
    rmSync(root, {recursive: true, force: true, maxRetries: 10});
  });

  const env = {
    HOME: home,
    TMPDIR: temporary,
    CLAWD_HOME: path.join(root, 'clawd'),
    PATH: [clientsBin, path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    SHELL: '/bin/bash',
  };
  for (const [name, prepare] of Object.entries(homes)) {
    Object.assign(env, prepare({home, repo, url: model.url}, settings[name]));
  }
  mkdirSync(temporary);
  write(path.join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
  write(path.join(repo, 'README.md'), 'A repository for one test.\n');
  const git = execa({cwd: repo, env, extendEnv: false});
  await git`git init --initial-branch main`;
  await git`git add .`;
  await git`git commit --message Start`;
  return {root, home, repo, env, model};
};
