import test from 'ava';
import {openTerminal} from '../../tui/terminal.js';
import {run} from '../helpers/model.js';
import {userOfClawd} from '../helpers/user.js';

test('a person starts claude from the dashboard, approves its command, and writes two lines', async (t) => {
  const user = await userOfClawd(t, {clawd: {agent: 'claude'}});
  user.model.on('ASK-1', run('touch approved'), 'It is made.');
  const terminal = await openTerminal(t, {env: user.env, work: user.repo});
  await terminal.sees('No sessions yet');
  await terminal.press('n', 'Start ASK-1', 'C-o', 'Tab', 'Right', 'Enter');
  await terminal.sees([/asks .*touch approved[^]*Do you want to proceed/, '1 needs you'], 60_000);
  await terminal.press('Enter');
  await terminal.sees('Ctrl-Q dashboard');
  await terminal.press('1');
  await terminal.sees('It is made.');
  await terminal.type('upper');
  await terminal.sees('upper');
  await terminal.type('\u001B[13;2u');
  await terminal.type('lower');
  await terminal.sees('lower');
  await terminal.press('Enter');
  await user.heard(/upper\nlower/);
  await terminal.press('C-q');
  await terminal.sees(/›○ Start ASK-1/);
  t.deepEqual(await user.events('fault'), []);
});

test('a person starts claude from the dashboard, and watches it dispatch a child and read the result', async (t) => {
  const user = await userOfClawd(t, {clawd: {agent: 'claude'}});
  user.model.on('ROOT-1', run('clawd dispatch --title helper "Do KID-1"'), run('clawd wait'), 'I have read it.');
  user.model.on('KID-1', run('clawd dispatch "Go deeper"'), run('clawd done "The answer is 42"'));
  const terminal = await openTerminal(t, {env: user.env, work: user.repo});
  await terminal.sees('No sessions yet');
  await terminal.press('n', 'Start ROOT-1', 'Enter');
  await terminal.sees(
    [/✓ helper .*The answer is 42/, /helper dispatch refused: Children cannot/, 'I have read it.'],
    90_000,
  );
  t.regex(user.model.results('ROOT-1')[1], /The answer is 42/);
  t.deepEqual(await user.events('needs_input'), []);
});
