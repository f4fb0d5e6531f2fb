import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import test from 'ava';

const source = fileURLToPath(new URL('../src', import.meta.url));

// A folder imports only from those before it. The linter rules out cycles between files.
const layers =
  'model gate protocol config os store tmux git subagents agents supervisor client tui demo cli mcp owner'.split(' ');

const imports = readdirSync(source, {recursive: true})
  .filter((file) => /\/.*\.tsx?$/.test(file))
  .flatMap((file) =>
    [...readFileSync(path.join(source, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(([, target]) => ({
      file,
      target: path.join(path.dirname(file), target),
    })),
  );

const layerOf = (file) => file.split('/')[0];

test('imports point up the list of layers', (t) => {
  t.deepEqual(
    [...new Set(imports.map(({file}) => layerOf(file)))].filter((layer) => !layers.includes(layer)),
    [],
  );
  const wrong = imports.filter(({file, target}) => layers.indexOf(layerOf(target)) > layers.indexOf(layerOf(file)));
  // The `mcp` verb starts the server, which shares the command line's wording.
  t.deepEqual(wrong, [{file: 'cli/local/commands.ts', target: 'mcp/main.js'}]);
});

test('front ends reach neither the supervisor nor the store', (t) => {
  const front = imports.filter(({file}) => ['cli', 'mcp', 'tui'].includes(layerOf(file)));
  t.true(front.length > 0);
  t.deepEqual(
    front.filter(({target}) => ['supervisor', 'store'].includes(layerOf(target))),
    [],
  );
});

test('the model and the gate do no input or output', (t) => {
  for (const layer of ['model', 'gate']) {
    for (const file of readdirSync(path.join(source, layer))) {
      t.notRegex(
        readFileSync(path.join(source, layer, file), 'utf8'),
        /node:(?!path|util)|Date\.now|process\.env/,
        file,
      );
    }
  }
});
