import test from 'ava';
import {run} from '../helpers/model.js';
import {scratch} from '../helpers/scratch.js';
import {openTerminal, until} from '../helpers/terminal.js';

const commands = {
  claude: ['claude', '--'],
  codex: ['codex', '--no-daemon'],
  gemini: ['gemini', '--allowed-tools=run_shell_command', '-i'],
  opencode: ['opencode', '--prompt'],
};

for (const [name, command] of Object.entries(commands)) {
  test(`${name} follows the scripted model`, async (t) => {
    const user = await scratch(t);
    user.model.on('@read', run('cat README.md'), 'That is all.');
    const terminal = await openTerminal(t, user, [...command, 'Do @read now']);
    t.regex(await until(() => user.model.results('@read')[0], terminal.screen), /A repository for one test/);
    await terminal.sees(/That is all/);
  });
}
