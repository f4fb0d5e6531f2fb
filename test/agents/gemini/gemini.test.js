import {utimesSync} from 'node:fs';
import path from 'node:path';
import test from 'ava';
import {gemini} from '#src/agents/gemini/gemini';
import {appendLines, specFor, watching} from '../helpers/adapter.js';
import {write} from '../helpers/homes.js';

test("the user's own policies stay in force", (t) => {
  const spec = specFor(t);
  const folder = path.join(spec.env.HOME, '.gemini');
  t.true(gemini.launch(spec).args.includes(`--policy=${folder}/policies`));
  write(path.join(folder, 'settings.json'), {policyPaths: ['/team/rules']});
  t.true(gemini.launch(spec).args.includes('--policy=/team/rules'));
});

test('"Ready" is idle only past the trust dialog and the sign-in, so nothing is typed into either', async (t) => {
  const spec = specFor(t);
  const folder = path.join(spec.env.HOME, '.gemini');
  const {watcher, becomes} = watching(t, gemini, spec, {conversation: '1234abcd-0000'});
  watcher.title('◇  Ready (repo)');
  await becomes({activity: 'needs_input', waitingFor: 'whether to trust the folder'});
  write(path.join(folder, 'trustedFolders.json'), {[path.join(spec.cwd, 'sub')]: 'TRUST_PARENT'});
  await becomes({activity: 'unknown'});
  for (const title of ['', '◇  Ready (repo)']) watcher.title(title);
  write(path.join(folder, 'projects.json'), {projects: {[spec.cwd]: 'repo'}});
  const transcript = path.join(folder, 'tmp/repo/chats/session-2027-01-02T14-44-1234abcd.jsonl');
  appendLines(transcript, {kind: 'main'});
  // A file's time can lag the clock by a tick.
  utimesSync(transcript, new Date(), new Date(Date.now() + 10));
  await becomes({activity: 'idle', transcript});
});

test('the brief waits for the trust dialog and for a resumed conversation', (t) => {
  const spec = specFor(t);
  t.is(gemini.launch(spec).briefAsMessage, spec.brief);
  write(path.join(spec.env.HOME, '.gemini/trustedFolders.json'), {[spec.cwd]: 'TRUST_FOLDER'});
  t.like(gemini.launch(spec), {briefAsMessage: undefined});
  t.is(gemini.launch(spec).args.at(-1), `--prompt-interactive=${spec.brief}`);
  t.is(gemini.launch({...spec, resume: 'earlier'}).briefAsMessage, spec.brief);
});
