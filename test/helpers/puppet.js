import {appendFileSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {shellQuote} from '#src/model/text';
import {until} from './until.js';

export const puppetPath = fileURLToPath(new URL('puppet', import.meta.url));

let jobs = 0;

/** The strings of a session that runs the puppet, once that is ready. */
export const puppetOf = async (puppets, session) => {
  const folder = path.join(puppets, session.id);
  const read = (file) => readFileSync(file, 'utf8');
  await until(() => Number(read(path.join(folder, 'pid'))) === session.pid);

  const hand = (script, extension) => {
    const job = path.join(folder, `${++jobs}.${extension}`);
    writeFileSync(job, script);
    appendFileSync(path.join(folder, 'jobs'), `${job}\n`);
    return job;
  };
  const finished = (job) => until(() => read(`${job}.code`).trim(), 60_000);

  /** Runs a shell script in the session. */
  const sh = async (script) => {
    const job = hand(script, 'sh');
    const exitCode = Number(await finished(job));
    return {exitCode, stdout: read(`${job}.out`).trimEnd(), stderr: read(`${job}.err`).trimEnd()};
  };
  const run = (...args) => sh(['clawd', ...args].map(shellQuote).join(' '));
  const json = async (verb, ...args) => {
    const {exitCode, stdout} = await run(verb, '--json', ...args);
    return {...JSON.parse(stdout), exitCode};
  };
  return {
    ...session,
    sh,
    run,
    json,
    /** Runs a script in the session's main process. */
    self: (script) => finished(hand(script, 'self')),
    exit: (code) => hand(`exit ${code}`, 'self'),
    args: () => read(path.join(folder, 'arguments')).split('\0').slice(0, -1),
    /** Dispatches another puppet. */
    dispatch: async (...args) => {
      const reply = await json('dispatch', ...args, 'a task');
      if (reply.error) throw new Error(reply.error.message);
      return puppetOf(puppets, reply.session);
    },
  };
};
