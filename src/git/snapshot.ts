import {copyFile, mkdir, mkdtemp, rm, stat, utimes} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import path from 'node:path';
import type {Checkout} from './locate.js';
import {asInput, entries, type Git} from './run.js';
import {unmerged} from './status.js';

/** Stages everything. `git add` is not used: it would run git in nested repositories, with their settings. */
export const stageAll = async (git: Git): Promise<void> => {
  const listed = entries(await git(['ls-files', '-z', '--modified', '--others', '--exclude-standard']));
  // A nested repository is listed as a folder. It cannot be committed as files.
  const files = [...listed.filter((file) => !file.endsWith('/')), ...(await unmerged(git))];
  if (files.length === 0) return;
  await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {input: asInput([...new Set(files)])});
};

/**
 * Gives `use` a tree of the checkout's files as they are, untracked ones included. The checkout's index is not
 * touched, and new objects go to a scratch folder, so they exist only for the git that `use` makes with `env`.
 */
export const withSnapshot = async <T>(
  git: Git,
  {gitDir, commonDir}: Checkout,
  use: (tree: string, env: Record<string, string>) => Promise<T>,
): Promise<T> => {
  const scratch = await mkdtemp(path.join(tmpdir(), 'clawd-snapshot-'));
  try {
    const [index, copy] = [path.join(gitDir, 'index'), path.join(scratch, 'index')];
    const env = {
      GIT_OBJECT_DIRECTORY: path.join(scratch, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${path.join(commonDir, 'objects').replaceAll(/["\\]/g, '\\$&')}"`,
    };
    await mkdir(env.GIT_OBJECT_DIRECTORY);
    const written = await stat(index).catch(() => null);
    if (written) {
      await copyFile(index, copy);
      // By the index's own time, git knows which files may have changed within the same tick.
      await utimes(copy, written.atime, written.mtime);
    }
    const staging = git.with({...env, GIT_INDEX_FILE: copy});
    await stageAll(staging);
    return await use(await staging(['write-tree']), env);
  } finally {
    await rm(scratch, {recursive: true, force: true});
  }
};
