import {type FSWatcher, readdirSync, statSync, watch} from 'node:fs';
import path from 'node:path';

/** The names in a folder; none if it cannot be read. */
export const namesIn = (folder: string): string[] => {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
};

/** When a file was last written; 0 if it is not there. */
export const modifiedAt = (file: string): number => {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return 0;
  }
};

const fallbackInterval = 500;

/**
 * Calls back when something in a folder changes, with its name where that is known. The folder need not exist yet.
 * Gives the function that stops it.
 */
export const watchFolder = (folder: string, changed: (name: string | null) => void): (() => void) => {
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    watcher?.close();
    clearTimeout(timer);
  };
  const again = (): void => {
    arm();
    changed(null);
  };
  const arm = (): void => {
    stop();
    let below = folder;
    let nearest = folder;
    while (modifiedAt(nearest) === 0 && nearest !== path.dirname(nearest)) {
      [below, nearest] = [nearest, path.dirname(nearest)];
    }
    try {
      watcher = watch(nearest, {persistent: false}, (_event, name) => {
        // The folder's own name comes when it is removed.
        if (name === path.basename(below) || name === path.basename(nearest)) again();
        else if (nearest === folder) changed(name);
      }).on('error', again);
      if (nearest !== folder && modifiedAt(below) !== 0) arm();
    } catch {
      // The system has run out of watches.
      timer = setTimeout(again, fallbackInterval).unref();
    }
  };
  arm();
  return stop;
};

/** Calls back when one file is made, changed or removed. */
export const watchFile = (file: string, changed: () => void): (() => void) =>
  watchFolder(path.dirname(file), (name) => {
    if (name === null || name === path.basename(file)) changed();
  });
