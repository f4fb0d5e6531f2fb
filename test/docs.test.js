import {existsSync, readdirSync, readFileSync, symlinkSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import test from 'ava';
import {execa} from 'execa';
import {allCommands} from '#src/cli/local/commands';
import {parse} from '#src/cli/parse';
import {parseSettings} from '#src/config/settings';
import {binary, instance} from './helpers/instance.js';

const top = fileURLToPath(new URL('..', import.meta.url));
const names = readdirSync(path.join(top, 'docs'), {recursive: true}).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...names.map((name) => `docs/${name}`)].map((name) => ({
  name,
  text: readFileSync(path.join(top, name), 'utf8'),
}));

const blocks = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, body]) => body);

test('every link leads to a page, and to a heading there', (t) => {
  for (const {name, text} of pages) {
    for (const [, link, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path.join(top, link ? path.join(path.dirname(name), link) : name);
      t.true(existsSync(target), `${name}: ${link}`);
      if (!anchor) continue;
      const headings = readFileSync(target, 'utf8').match(/(?<=^#+ ).*/gm);
      t.true(
        headings.some(
          (heading) =>
            heading
              .toLowerCase()
              .replaceAll(/[^\w -]/g, '')
              .replaceAll(' ', '-') === anchor,
        ),
        `${name}: ${anchor}`,
      );
    }
  }
});

test('every command in an example is a right call', async (t) => {
  const commands = allCommands();
  const inPages = pages.flatMap(({text}) => blocks(text, '(?:sh|console)').flatMap((block) => block.split('\n')));
  for (const line of [...inPages, ...Object.values(commands).map(({example}) => example)].filter((each) =>
    /^clawd \w[^<|&\\$]*$/.test(each),
  )) {
    const [verb, ...words] = (await execa('sh', ['-c', `clawd() { printf '%s\\n' "$@"; }; ${line}`])).stdout.split(
      '\n',
    );
    t.notThrows(() => parse(verb, commands[verb], words), line);
  }
});

test('every example of the settings is valid', (t) => {
  for (const {name, text} of pages) {
    for (const block of blocks(text, 'jsonc?'))
      t.notThrows(() => parseSettings(name, block, ['claude', 'codex', 'gemini', 'opencode']));
  }
});

test('the script in the page on scripting runs', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  symlinkSync(binary, path.join(clawd.bin, 'clawd'));
  const [script] = blocks(pages.find(({name}) => name === 'docs/scripting.md').text, 'sh');
  t.regex(
    (await execa('sh', ['-ec', script], {env: clawd.env, extendEnv: false, cwd: clawd.work})).stdout,
    /"title":"greet".*"outcome":"succeeded"/,
  );
});
