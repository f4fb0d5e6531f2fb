import {accessSync, constants, statSync} from 'node:fs';
import path from 'node:path';

const isProgram = (file: string): boolean => {
  try {
    if (!statSync(file, {throwIfNoEntry: false})?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
};

/** The file that a shell in `cwd` with this PATH would run for `name`. */
export const which = (name: string, searchPath: string | undefined, cwd: string = '/'): string | null =>
  (name.includes('/') ? [''] : (searchPath?.split(':') ?? []))
    .map((folder) => path.resolve(cwd, folder, name))
    .find(isProgram) ?? null;
