import {appendFileSync, readFileSync} from 'node:fs';

// What the crowd itself saw, kept away from clawd's disk. Short appends do not interleave.

export const write = (file, entry) => appendFileSync(file, `${JSON.stringify(entry)}\n`);

export const read = (file) =>
  readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** A task says where its session stands, so that an observer can read the tree from the process table. */
export const taskFor = ({token, tree, parent, depth}) => `STORM ${token} ${tree} ${parent} ${depth}`;

export const readTask = (text) => {
  const [, token, tree, parent, depth] = /STORM (\S+) (\S+) (\S+) (\d+)/.exec(text) ?? [];
  return token ? {token, tree, parent, depth: Number(depth)} : null;
};
