import {existsSync, renameSync, unlinkSync, writeFileSync} from 'node:fs';
import {bellFile, mailFile} from './files.js';
import {watchFile} from './folders.js';

const collectionTime = 5000;

/** Leaves a message for the agent's hook or plugin, and tells whether it was taken. If not, it is withdrawn. */
export const post = async (folder: string, text: string): Promise<boolean> => {
  const mail = mailFile(folder);
  writeFileSync(`${mail}.new`, text, {mode: 0o600});
  renameSync(`${mail}.new`, mail);
  await new Promise<void>((resolve) => {
    const finish = (): void => {
      stop();
      clearTimeout(timer);
      resolve();
    };
    const stop = watchFile(mail, () => {
      if (!existsSync(mail)) finish();
    });
    const timer = setTimeout(finish, collectionTime);
    writeFileSync(bellFile(folder), String(Date.now()));
  });
  try {
    // Either this or the agent's move succeeds, never both.
    unlinkSync(mail);
    return false;
  } catch {
    return true;
  }
};
