import {existsSync} from 'node:fs';
import path from 'node:path';
import {realPath} from '../config/paths.js';
import {contains} from '../model/paths.js';
import type {LaunchSpec} from './agent.js';
import {homeOf} from './observe/own-files.js';

/** More than this are not looked at, and count as guarded. */
const mostMentions = 50;

/** Whether the brief names, as `@path`, a file that is outside the folder or that `hasRule` guards. */
export const mentionsGuardedFile = (
  {brief, cwd, env}: LaunchSpec,
  hasRule: (file: string) => boolean = () => false,
): boolean => {
  const matches = (brief ?? '').matchAll(/(?<![\w.])@(?:"([^"]+)"|(\S+))/g);
  const mentions = [...new Set([...matches].map(([, quoted, bare]) => quoted ?? bare ?? ''))];
  if (mentions.length > mostMentions) return true;
  return mentions
    .flatMap((name) => [name, name.split('#')[0] ?? '', name.replace(/(?<=\w)\W+$/, '')])
    .map((name) => path.resolve(cwd, name.replace(/^~(?=\/|$)/, homeOf(env))))
    .some((file) => existsSync(file) && (!contains(realPath(cwd), realPath(file)) || hasRule(file)));
};
