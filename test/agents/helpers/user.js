import {inspect} from 'node:util';
import {instance} from '../../helpers/instance.js';
import {scratch} from './scratch.js';
import {paneDriver, until} from './terminal.js';

/**
 * A user of the real clients with clawd running. `settings.clawd` are clawd's own, and the rest are as for `scratch`.
 * It has all that `instance` and `scratch` give.
 */
export const userOfClawd = async (t, settings = {}, variables = {}) => {
  const user = await scratch(t, settings);
  const {CLAWD_HOME: _, ...env} = {...user.env, ...variables};
  // With no default agent, a child is of its parent's kind.
  const clawd = await instance(t, {agent: undefined, ...settings.clawd}, {env});

  const screens = async () => {
    const sessions = await clawd.ls('--all');
    const parts = sessions.map(async ({id, title, state, activity, waitingFor}) => {
      const {stdout} = await clawd.run('logs', id);
      return `== ${title}: ${state}, ${activity}, ${waitingFor}\n${stdout.replaceAll(/\s*\n\s*/g, '\n').slice(-2000)}`;
    });
    const log = (await clawd.events()).map(({who, text}) => `${who}: ${text}`);
    return [...(await Promise.all(parts)), ...log].join('\n');
  };
  /** A failure shows every screen and the event log. */
  const eventually = (check) => until(check, screens);
  const find = async (name) => (await clawd.json('show', name)).session;

  /** Waits until the session with this id or title has these fields, or passes this check, and gives it. */
  const when = (name, expected) => {
    const fits = (session) =>
      typeof expected === 'function'
        ? expected(session)
        : Object.entries(expected).every(([key, value]) =>
            value?.test ? value.test(session[key]) : session[key] === value,
          );
    return until(
      async () => [await find(name)].find((session) => session && fits(session)),
      async () => `${name}: ${inspect(expected)}\n${await screens()}`,
    );
  };
  const paneOf = async (name) => paneDriver(clawd.tmux, (await clawd.panes()).get((await find(name)).pid));

  return {
    ...clawd,
    ...user,
    env: clawd.env,
    eventually,
    when,
    paneOf,
    /** Opens a root, titled "root", in the repository. Gives the session with a driver for its pane. */
    async open(agent, ...args) {
      const {session} = await clawd.ok('new', '--agent', agent, '--title', 'root', ...args, {cwd: user.repo});
      return {...session, ...(await paneOf(session.id))};
    },
    /** Waits until the conversation with this cue has sent so many tool results, and gives them. */
    results: (cue, count) => eventually(() => user.model.results(cue).length >= count && user.model.results(cue)),
    /** Waits for a prompt that fits, and gives the first turn that holds it. */
    heard: (pattern) =>
      eventually(() => user.model.turns.find(({prompts}) => prompts.some((text) => pattern.test(text)))),
  };
};
