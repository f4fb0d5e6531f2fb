// Bundles the product into dist/, and compiles each source file into build/ for the unit tests.
import {createHash} from 'node:crypto';
import {readdirSync, readFileSync, rmSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';
import {asFunction, precompile} from './precompile.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Each is a bundle of its own. A dynamic import of one of these sources loads its bundle on demand.
const bundles = Object.entries({
  'cli.js': 'src/cli/main.ts',
  'local.cjs': 'src/cli/local/main.ts',
  ...Object.fromEntries(
    ['start', 'stop', 'limits', 'doctor', 'setup', 'subagents-install', 'subagents-report', 'subagents-status'].map(
      (verb) => [`${verb}.cjs`, `src/cli/local/${verb}.ts`],
    ),
  ),
  'demo.cjs': 'src/demo/demo.ts',
  'hook.js': 'src/cli/hooks/main.ts',
  'mcp.cjs': 'src/mcp/main.ts',
  'server.cjs': 'src/tmux/become-server.ts',
  'owner.cjs': 'src/owner/main.ts',
  'dashboard.mjs': 'src/tui/main.tsx',
  'opencode-plugin.mjs': 'src/agents/opencode/plugin.ts',
});

const sources = readdirSync('src', {recursive: true})
  .filter((file) => /(?<!\.d)\.tsx?$/.test(file))
  .map((file) => path.join('src', file))
  .sort();
const {version, dependencies} = JSON.parse(readFileSync('package.json', 'utf8'));
const digest = createHash('sha256').update(JSON.stringify(dependencies));
for (const file of sources) digest.update(readFileSync(file));

const common = {
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warning',
  define: {
    CLAWD_VERSION: JSON.stringify(version),
    CLAWD_BUILD: JSON.stringify(digest.digest('hex').slice(0, 12)),
    'process.env.NODE_ENV': '"production"',
    'process.env.DEV': '"false"',
  },
};

const stem = (file) => path.resolve(file).replace(/\.[jt]sx?$/, '');

const linkBundles = {
  name: 'link-bundles',
  setup(plugin) {
    plugin.onResolve({filter: /^\./}, ({kind, path: request, resolveDir}) => {
      if (kind !== 'dynamic-import') return undefined;
      const [name] = bundles.find(([, source]) => stem(source) === stem(path.join(resolveDir, request))) ?? [];
      return name ? {path: `./${name}`, external: true} : undefined;
    });
    // Ink imports its optional debugger, which is not installed, and a WebSocket library for it.
    plugin.onResolve({filter: /^(react-devtools-core|ws)$/}, () => ({path: 'devtools', namespace: 'absent'}));
    plugin.onLoad({filter: /./, namespace: 'absent'}, () => ({contents: 'export default undefined'}));
  },
};

// These build a grapheme segmenter and large patterns as they load, and a first frame seldom needs any of them.
const textLibraries = /^(string-width|wrap-ansi|slice-ansi|cli-truncate|@alcalzone\/ansi-tokenize)$/;
const loadOnFirstCall = {
  name: 'load-on-first-call',
  setup(plugin) {
    plugin.onResolve({filter: textLibraries}, async ({path: name, resolveDir, kind, pluginData}) =>
      pluginData
        ? undefined
        : {path: (await plugin.resolve(name, {kind, resolveDir, pluginData: true})).path, namespace: 'lazy'},
    );
    plugin.onLoad({filter: /./, namespace: 'lazy'}, ({path: file}) => ({
      resolveDir: '/',
      contents: ['default', 'tokenize', 'styledCharsFromTokens', 'styledCharsToString']
        .map(
          (key) =>
            `const _${key} = (...args) => require(${JSON.stringify(file)}).${key}(...args); export {_${key} as ${key}};`,
        )
        .join('\n'),
    }));
  },
};

const bundle = ([name, source]) => {
  const esm = name.endsWith('.mjs');
  return build({
    ...common,
    entryPoints: [source],
    outfile: `dist/${name}`,
    bundle: true,
    format: esm ? 'esm' : 'cjs',
    external: ['koffi'],
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    minifyIdentifiers: name === 'dashboard.mjs',
    plugins: name === 'dashboard.mjs' ? [linkBundles, loadOnFirstCall] : [linkBundles],
    // Ink's layout engine would load Node's whole HTTP client to fetch its own inlined WebAssembly.
    define: {...common.define, CLAWD_DIST: '__dirname', ...(name === 'dashboard.mjs' && {fetch: 'undefined'})},
    // require() spares a short call the start of the ES module loader; only the owner loads an ES module.
    supported: {'dynamic-import': esm || name === 'owner.cjs'},
    banner: esm
      ? {js: `import {createRequire as requireFrom} from 'node:module'; const require = requireFrom(import.meta.url);`}
      : {},
    ...(name.endsWith('.js') && asFunction),
  });
};

// dist/ stays, as a running clawd may be using it.
const precompiled = ['dist/cli.js', 'dist/hook.js'];
for (const stale of ['build', ...precompiled.map((file) => `${file}.v8`)])
  rmSync(stale, {recursive: true, force: true});
await Promise.all([
  ...bundles.map(bundle),
  build({
    ...common,
    entryPoints: sources,
    outdir: 'build',
    outbase: 'src',
    format: 'esm',
    define: {...common.define, CLAWD_DIST: JSON.stringify(path.resolve('dist'))},
  }),
]);
precompiled.forEach(precompile);
