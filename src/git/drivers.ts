import {shellQuote} from '../model/text.js';
import type {Checkout} from './locate.js';
import {entries, type Git, gitAt, type Settings} from './run.js';

const largeFileStorage = /^git[ -]lfs (clean|smudge|filter-process)( --skip)?( -- %f)?$/;

/**
 * Git for reading and writing the files of a checkout that an agent has had.
 *
 * A filter or a merge driver is the user's setting, but it may name a script by a relative path, which git would
 * look for among the agent's files. So filters are `off` for whatever an agent may ask for unapproved. For the rest
 * they run from the `main` checkout, because a commit made without them could hold what they hide. Git LFS stays,
 * except with `none`, which is for a repository that an agent may have made itself.
 */
export const guardedGit = async (checkout: Checkout, filters: 'off' | 'main' | 'none'): Promise<Git> => {
  // A partial clone fetches what it lacks, with a command from its own settings.
  const git = gitAt(checkout).with(filters === 'none' ? {GIT_ALLOW_PROTOCOL: ''} : {});
  const pattern = String.raw`^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$`;
  const listed = entries((await git.attempt(['config', '-z', '--show-scope', '--get-regexp', pattern])).stdout);
  const settings: Settings = [];
  for (let index = 0; index < listed.length; index += 2) {
    const [key = '', ...lines] = (listed[index + 1] ?? '').split('\n');
    const command = lines.join('\n');
    if (key.startsWith('merge.')) settings.push([key, 'git merge-file %A %O %B']);
    else if (command === '' || (filters !== 'none' && largeFileStorage.test(command))) settings.push([key, command]);
    // A sandbox that lets an agent commit also lets it write its worktree's own settings.
    else if (filters !== 'main' || listed[index] === 'worktree') {
      settings.push([key, ''], [key.replace(/\w+$/, 'required'), 'false']);
    } else {
      const folder = shellQuote(checkout.repository);
      const quoted = key.endsWith('.process') ? folder : folder.replaceAll('%', '%%');
      settings.push([key, `cd ${quoted} || exit; ${command}`]);
    }
  }
  return git.with({}, settings);
};
