import {readFileSync, writeFileSync} from 'node:fs';
import {setFlagsFromString} from 'node:v8';
import {Script} from 'node:vm';

/** esbuild options that turn a CommonJS bundle into the function that bin/clawd calls. */
export const asFunction = {banner: {js: '((require, __dirname, module) => {'}, footer: {js: 'return module.exports})'}};

/** Saves V8's compiled form of a bundle beside it. */
export const precompile = (file) => {
  const source = readFileSync(file, 'utf8');
  // V8 would otherwise leave each function to be compiled at its first call. The saved form records the flags.
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  writeFileSync(`${file}.v8`, script.createCachedData());
};
