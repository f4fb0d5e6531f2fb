import {symlinkSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {allCommands} from '#src/cli/local/commands';
import {which} from '#src/os/which';
import {binary, instance} from '../helpers/instance.js';

test('every command has help with an example, and needs no supervisor for it', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  const {stdout: overview} = await clawd.run('--help');
  for (const verb of Object.keys(allCommands())) {
    const {exitCode, stdout} = await clawd.run(verb, '--help');
    t.is(exitCode, 0, verb);
    t.regex(stdout, new RegExp(`Example:\\s.*clawd ${verb}`));
    t.regex(overview, new RegExp(`^  ${verb} `, 'm'));
  }
  t.regex((await clawd.run('--version')).stdout, /^\d+\.\d+\.\d+$/);
  t.regex((await clawd.run('guide')).stdout, /# Goal[^]*# Next step/);
});

test('a mistyped verb gets a suggestion', async (t) => {
  const clawd = await instance(t, {}, {start: false});
  t.like(await clawd.run('dispach'), {
    exitCode: 2,
    stderr: 'clawd: "dispach" is not a command. Did you mean dispatch? [bad_request]',
  });
});

test('ls draws the tree', async (t) => {
  const clawd = await instance(t, {limits: {depth: 2}});
  const root = await clawd.root('--title', 'lead');
  await (await root.dispatch('--title', 'first')).dispatch('--title', 'deep');
  await root.dispatch('--title', 'second');
  const names = (await clawd.run('ls')).stdout.split('\n').map((line) => /\d+s +(.*?● \w+)/.exec(line)[1]);
  t.deepEqual(names, ['● lead', '├ ● first', '│ └ ● deep', '└ ● second']);
});

const completers = {
  bash: (line) => [
    '-c',
    `source ./script; COMP_WORDS=(${line.join(' ')}); COMP_CWORD=${line.length - 1}; _clawd; echo "\${COMPREPLY[@]}"`,
  ],
  zsh: (line) => [
    '-fc',
    `compdef() {}; compadd() { shift; print -l -- \${(M)@:#$PREFIX*} }; _describe() { compadd -- $verbs }; source ./script; words=(${line.join(' ')}); CURRENT=${line.length}; PREFIX=${line.at(-1)}; _clawd`,
  ],
  fish: (line) => ['-c', `source ./script; complete -C '${line.join(' ')}'`],
};

for (const [shell, completer] of Object.entries(completers)) {
  const program = which(shell, process.env.PATH);
  (program ? test : test.skip)(`${shell} completes verbs, options and ids`, async (t) => {
    const clawd = await instance(t);
    const {id} = await clawd.root();
    symlinkSync(binary, path.join(clawd.bin, 'clawd'));
    writeFileSync(path.join(clawd.work, 'script'), (await clawd.run('completion', shell)).stdout);
    const complete = async (...line) =>
      (await execa(program, completer(['clawd', ...line]), {cwd: clawd.work, env: clawd.env, extendEnv: false})).stdout;
    t.regex(await complete('disp'), /^dispatch\b/);
    t.regex(await complete('close', '--k'), /^--keep-children\b/);
    t.is(await complete('show', id.slice(0, 2)), id);
  });
}
