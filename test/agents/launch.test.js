import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import {builtInAgents} from '#src/agents/built-in';
import {claudeLevel, codexLevel, levelTable, withoutLevelOptions} from '#src/agents/levels';
import {specFor} from './helpers/adapter.js';
import {clients} from './helpers/clients.js';

/** The names of the options in an argument list. */
const optionsIn = (args) =>
  args.slice(0, args.includes('--') ? args.indexOf('--') : undefined).map((word) => word.split('=')[0]);

const awkward = fc.oneof(
  fc.constantFrom('--yolo', '-p', '--', 'resume', 'a --auto', '"\n[x]'),
  fc.string({minLength: 1}),
);

for (const agent of builtInAgents) {
  test(`no value becomes an option of ${agent.name}`, (t) => {
    const spec = specFor(t);
    const options = (text, resumes) => {
      const fields = {title: text, model: text, brief: text, instructions: text, resume: resumes ? text : null};
      return optionsIn(agent.launch({...spec, ...fields}).args);
    };
    const property = (text, resumes) => String(options(text, resumes)) === String(options('plain', resumes));
    t.notThrows(() => fc.assert(fc.property(awkward, fc.boolean(), property), {seed: 1, numRuns: 60}));
  });

  test(`a launch of ${agent.name} puts no secret in a file or an argument`, (t) => {
    const spec = specFor(t, {env: {API_KEY: 'hunter2'}, instructions: 'Dispatch with care.'});
    const {args} = agent.launch(spec);
    const files = readdirSync(spec.folder).map((name) => readFileSync(path.join(spec.folder, name), 'utf8'));
    t.notRegex([...args, ...files].join('\n'), /hunter2/);
    t.deepEqual(readdirSync(spec.env.HOME), []);
  });

  test(`with no level, ${agent.name} runs as the user's settings say`, (t) => {
    const {args, env} = agent.launch(specFor(t));
    t.notRegex(args.join(' '), /--(permission-mode|sandbox|ask-for-approval|approval-mode|approve-for-me)/);
    t.notRegex(JSON.stringify(env ?? {}), /bash|edit/);
  });

  test(`the version of ${agent.name} that is called tested is the one that the tests install`, (t) => {
    t.is(agent.tested, clients[agent.name].version);
  });
}

test("each of Claude Code's modes reads back as its level, and an unknown one as the narrowest", (t) => {
  for (const [level, {claude}] of Object.entries(levelTable)) t.is(claudeLevel(claude[0].split('=')[1]), level);
  t.deepEqual(['plan', 'dontAsk', 'someNewMode'].map(claudeLevel), ['ask', 'ask', 'ask']);
});

test('a turn of Codex is `full` only with no sandbox and no approvals', (t) => {
  t.is(codexLevel('danger-full-access', 'never', 'user'), 'full');
  t.is(codexLevel('danger-full-access', 'on-request', 'user'), 'auto');
  t.is(codexLevel('danger-full-access', 'untrusted', 'user'), 'ask');
  t.is(codexLevel('workspace-write', 'never', 'user'), 'edits');
  t.is(codexLevel('workspace-write', 'on-request', 'auto_review'), 'auto');
  t.is(codexLevel('read-only', 'never', 'user'), 'ask');
  t.is(codexLevel('some-new-sandbox', 'never', 'user'), 'ask');
});

test("a level takes the place of the user's own options for it", (t) => {
  const claude = ['--dangerously-skip-permissions', '--verbose', '--permission-mode', 'auto', '--permission-mode=plan'];
  t.deepEqual(withoutLevelOptions('claude', claude), ['--verbose']);
  t.deepEqual(withoutLevelOptions('codex', ['-s', 'danger-full-access', '--search', '-anever', '--yolo']), [
    '--search',
  ]);
  t.deepEqual(withoutLevelOptions('gemini', ['-y', '--sandbox']), ['--sandbox']);
  t.deepEqual(withoutLevelOptions('opencode', ['--auto', '--mini']), ['--mini']);
});
