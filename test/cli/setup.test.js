import {existsSync, readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {parse} from 'smol-toml';
import {claudeHome, write} from '../subagents/helpers.js';

const read = (file) => readFileSync(file, 'utf8');

test('setup claude shows its changes, makes them once, and takes them back', async (t) => {
  const {home, clawd} = claudeHome(t);
  const [settings, rules] = ['settings.json', 'rules/clawd.md'].map((name) => path.join(home, '.claude', name));
  const original = `${JSON.stringify({permissions: {allow: ['Bash(ls:*)']}}, null, 2)}\n`;
  write(settings, original);

  t.regex(
    (await clawd(['setup', 'claude', '--dry-run'])).stdout,
    /settings\.json\n {2}\+ the subagent cap.*Nothing was changed/s,
  );
  t.is(read(settings), original);

  await clawd(['setup', 'claude']);
  const {permissions, hooks} = JSON.parse(read(settings));
  t.true(permissions.allow.includes('Bash(clawd dispatch:*)'));
  t.notRegex(permissions.allow.join(), /merge|clean|setup|subagents|clawd:/);
  t.regex(hooks.PreToolUse[0].hooks[0].command, /hook subagent-cap$/);
  t.regex(read(rules), /run_in_background/);
  t.regex((await clawd(['setup', 'claude'])).stdout, /already set up/);

  await clawd(['setup', 'claude', '--remove']);
  t.is(read(settings), original);
  t.false(existsSync(rules));
});

test('setup codex keeps the rest of its files, also what Codex has added since', async (t) => {
  const {home, clawd} = claudeHome(t);
  const [config, notes] = ['config.toml', 'AGENTS.md'].map((name) => path.join(home, '.codex', name));
  const original = '# Mine\r\nmodel = "x"\r\n\r\n[mcp_servers.other]\r\ncommand = "other" # kept\r\n';
  write(config, original);
  write(notes, 'Be brief.\n');

  await clawd(['setup', 'codex']);
  const {clawd: server} = parse(read(config)).mcp_servers;
  t.is(server.args.at(-1), 'mcp');
  t.is(server.tools.dispatch.approval_mode, 'approve');
  t.false('merge' in server.tools);
  t.regex(read(notes), /^Be brief\.\n\n.*mcp__clawd__wait/s);
  t.regex((await clawd(['setup', 'codex'])).stdout, /already set up/);

  const later = '\r\n# Trusted\r\n[projects."/repo"]\r\ntrust_level = "trusted"\r\n';
  write(config, read(config) + later);
  await clawd(['setup', 'codex', '--remove']);
  t.is(read(config), original + later);
  t.is(read(notes), 'Be brief.\n');
});

test('a file that cannot be edited safely stops the whole setup', async (t) => {
  const {home, clawd} = claudeHome(t);
  const config = path.join(home, '.codex/config.toml');
  const cases = [
    {text: 'a = 1\nb =\n', cause: /config\.toml, line 2/},
    {text: 'mcp_servers = {other = {command = "x"}}\n', cause: /table of its own/},
  ];
  for (const {text, cause} of cases) {
    write(config, text);
    t.regex((await clawd(['setup', 'codex'])).stderr, cause);
    t.is(read(config), text);
    t.false(existsSync(path.join(home, '.codex/AGENTS.md')));
  }
});
