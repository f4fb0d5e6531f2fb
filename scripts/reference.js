// Writes docs/reference from the declarations that the product itself runs on. With --check it only compares.
import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {format, resolveConfig} from 'prettier';
import {allCommands} from '#src/cli/local/commands';
import {describe, form, grouped, usageOf} from '#src/cli/local/help';
import {visibleParams} from '#src/cli/parse';
import {settingDocs, settingsFile} from '#src/config/schema';
import {tools} from '#src/mcp/tools';
import {keyTable, shownKeys} from '#src/tui/keys';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const code = (text) => `\`${text}\``;
const table = (head, rows) =>
  rows.length === 0
    ? ''
    : [head, head.map(() => '-'), ...rows]
        .map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
        .join('\n');

const who = ({access, needsApproval}) =>
  [
    {person: 'Only the person may use it.', descendant: 'An agent may use it on sessions below itself.'}[access],
    needsApproval && 'It is not pre-approved for agents.',
  ].filter(Boolean);

const commands = [
  '# Commands',
  '`clawd` alone shows the dashboard, and starts the supervisor if needed; with no terminal it prints the status. Every command takes `--help`, and `--json` if it prints data. Durations are written `90s`, `30m` or `1h30m`. Text that starts with a dash follows `--`. [Scripting](../scripting.md) has the JSON and the exit codes.',
  ...grouped(allCommands()).flatMap(([heading, verbs]) => [
    `## ${heading}`,
    ...verbs.flatMap(([verb, command]) => [
      `### ${code(usageOf(verb, command))}`,
      [command.summary, ...who(command)].join(' '),
      table(
        ['Argument', 'Meaning'],
        visibleParams(command).map(([name, param]) => [code(form(name, param)), describe(param)]),
      ),
      `Example: ${code(command.example)}`,
    ]),
  ]),
];

const settingRows = (schema, keys) => {
  const docs = settingDocs.get(schema);
  if (docs)
    return [
      [code(keys.join('.')), /^("|\d+$|true)/.test(docs.standard) ? code(docs.standard) : docs.standard, docs.help],
    ];
  const {innerType, valueType, shape} = schema.def;
  if (innerType) return settingRows(innerType, keys);
  if (valueType) return settingRows(valueType, [...keys, 'NAME']);
  return Object.entries(shape).flatMap(([key, inner]) => settingRows(inner, [...keys, key]));
};

const settings = [
  '# Settings',
  'The file is `~/.config/clawd/config.json` (under `$XDG_CONFIG_HOME` if that is set), or `$CLAWD_HOME/config.json`. It is UTF-8 JSON, with comments and trailing commas allowed. An unknown or repeated key, or a bad value, is an error that names the key and its line.',
  'clawd reads it at a cold start and on `clawd reload`. An edit alone changes nothing, even if the supervisor restarts.',
  '```jsonc\n{\n"limits": {"children": 3, "tokens": 20000000},\n// A custom agent. Keep {brief} a word of its own, never part of a shell line.\n"agents": {"aider": {"command": ["aider", "--message", "{brief}"]}}\n}\n```',
  table(['Key', 'Default', 'Meaning'], settingRows(settingsFile, [])),
];

const keys = [
  '# Dashboard keys',
  'The footer shows the keys that apply, and `?` shows them all. [The dashboard](../dashboard.md) has those that work while attached.',
  ...keyTable.flatMap(({group, bindings}) => [
    `## ${group}`,
    table(
      ['Key', 'Does'],
      bindings.map((binding) => [code(shownKeys(binding)), binding.help]),
    ),
  ]),
];

const mcp = [
  '# MCP tools',
  '`clawd mcp` serves these on standard input and output. They pass the same gate as the commands, and a refusal is a tool error. No tool reads a file or runs a plain command.',
  ...tools().flatMap(({name, description, inputSchema: {properties, required}}) => [
    `## ${code(name)}`,
    description,
    table(
      ['Argument', 'Type', 'Meaning'],
      Object.entries(properties).map(([key, property]) => [
        code(key),
        `${property.enum?.join(', ') ?? property.type}${required.includes(key) ? ' (required)' : ''}`,
        property.description,
      ]),
    ),
  ]),
];

mkdirSync('docs/reference', {recursive: true});
for (const [name, parts] of Object.entries({commands, settings, keys, mcp})) {
  const file = `docs/reference/${name}.md`;
  const whole = ['<!-- Made by `npm run docs`. Edit the declarations, not this page. -->', ...parts].join('\n\n');
  const text = await format(whole, {...(await resolveConfig(file)), filepath: file});
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else if (!existsSync(file) || readFileSync(file, 'utf8') !== text) {
    console.error(`${file} is out of date. Run: npm run docs`);
    process.exitCode = 1;
  }
}
