import {statSync} from 'node:fs';
import path from 'node:path';
import {sessionPath} from '../../agents/environment.js';
import {agentProgram, defaultAgent, isInstalled, type Program} from '../../agents/resolve.js';
import {realPath} from '../../config/paths.js';
import {checkReach, checkWorktree, type Place} from '../../gate/permissions.js';
import {locate} from '../../git/locate.js';
import {formatDuration} from '../../model/duration.js';
import {ClawdError} from '../../model/errors.js';
import {isWider, type Level} from '../../model/permissions.js';
import {type Environment, hostOf, plainCommand, type Session} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {system} from '../../os/system.js';
import {type Call, enforce} from '../core.js';
import type {Start} from '../life/command-line.js';

// Turns what a caller asks for into a session's fields, or says what is wrong with it. Nothing here changes anything.

type Asking = Pick<Call, 'core' | 'caller' | 'context'>;

export const badRequest = (message: string): ClawdError => new ClawdError('bad_request', message);

export const placeOf = (cwd: string): Place & Pick<Session, 'branch'> => {
  const checkout = locate(cwd);
  return {cwd, repository: checkout?.repository ?? null, branch: checkout?.branch ?? null};
};

export const existingFolder = (folder: string, next: string = 'Dispatch the work anew.'): string => {
  const real = realPath(folder);
  try {
    if (statSync(real).isDirectory()) return real;
  } catch {
    throw badRequest(`The folder ${folder} does not exist. ${next}`);
  }
  throw badRequest(`${folder} is not a folder.`);
};

/** The environment of the calling agent's own process. */
export const agentEnvironment = (caller: Asking['caller']): Environment => {
  if (caller.kind === 'unknown') return {};
  const agent = 'origin' in caller ? caller.origin.process : hostOf(caller.session)?.process;
  return (agent && system.environment(agent.pid)) ?? {};
};

/** The caller's environment. An agent may start its MCP servers with next to none, so there its own fills in. */
export const environmentOf = ({caller, context}: Asking): Environment => ({
  ...(context.mcp && agentEnvironment(caller)),
  ...context.env,
});

export const checkInstalled = ({core}: Asking, program: Program, env: Environment, cwd: string): void => {
  if (isInstalled(program, sessionPath(env, core.paths), cwd)) return;
  const binary = oneLine(program.command[0] ?? '', 200);
  throw badRequest(
    program.name === plainCommand
      ? `The command "${binary}" is not on the PATH, or is not executable.`
      : `The agent ${program.name} needs the program "${binary}", which is not on the PATH. Install it, or choose another --agent.`,
  );
};

/** The level of a custom agent, which clawd cannot narrow; null for the others. */
export const fixedLevel = ({name, adapter, declared}: Program): Level | null =>
  adapter || name === plainCommand ? null : (declared ?? 'full');

export const checkTimeout = ({core}: Asking, timeout: number | undefined): number => {
  const {timeout: usual, maxTimeout} = core.settings.limits;
  if (timeout === undefined || timeout <= maxTimeout) return timeout ?? usual;
  throw badRequest(
    `--timeout is more than the limit of ${formatDuration(maxTimeout)}. Ask for less, or split the task.`,
  );
};

const chooseProgram = ({core, caller, args}: Call<'new' | 'dispatch'>, env: Environment): Program => {
  if (args.exec) {
    const stray = (['prompt', 'agent', 'model', 'permissions'] as const).find((name) => args[name] !== undefined);
    if (stray) throw badRequest(`--exec runs a plain command, which takes no ${stray}. Put the command after "--".`);
    if (!args.exec[0]) throw badRequest('--exec needs a command, as in: --exec -- npm test');
    return {name: plainCommand, command: args.exec, adapter: null, declared: null};
  }
  const name = args.agent ?? defaultAgent(core.settings, caller.agent?.name, env.PATH);
  if (name === null) throw badRequest('No agent is installed. Install Claude Code or Codex, or try "clawd demo".');
  return agentProgram(core.settings, name);
};

type Wish = {fields: Pick<Session, 'title' | 'agent' | 'cwd' | 'claims'> & Partial<Session>; start: Start};

export const readWish = (call: Call<'new' | 'dispatch'>): Wish => {
  const {core, caller, args, context} = call;
  const env = environmentOf(call);
  const program = chooseProgram(call, env);
  const task = args.prompt?.trim() ? args.prompt : null;
  if (args.base !== undefined && !args.worktree) throw badRequest('--base is for a worktree. Add --worktree.');
  if (args.model?.startsWith('-'))
    throw badRequest(`--model: "${oneLine(args.model, 40)}" is not the name of a model.`);

  const place = placeOf(
    existingFolder(path.resolve(context.cwd, args.cwd ?? '.'), 'Create it, or give another --cwd.'),
  );
  const fixed = fixedLevel(program);
  const home = (caller.session && core.store.get(caller.session.root)) ?? placeOf(realPath(context.cwd));
  // clawd does not know where an outside agent was started, so the folder that it calls from is taken on trust.
  const chosen = args.cwd !== undefined || caller.kind === 'session';
  const reach = {exec: args.exec !== undefined, level: fixed ?? args.permissions ?? null, place: chosen ? place : null};
  enforce(checkReach(caller, reach, home));
  if (args.worktree) enforce(checkWorktree(caller, place, home));
  if (fixed && args.permissions && isWider(fixed, args.permissions)) {
    throw badRequest(`The custom agent ${program.name} has "${fixed}" permissions, and clawd cannot narrow them.`);
  }
  checkInstalled(call, program, env, place.cwd);

  // A custom agent that declares no level is assumed to be `full`, but that guess must not widen its children.
  const inherited = caller.session?.agent === plainCommand ? null : (caller.session?.permissions ?? null);
  const named = args.title ?? task ?? args.exec?.join(' ') ?? '';
  return {
    fields: {
      ...place,
      title:
        oneLine(named, args.title === undefined ? 40 : 200) || oneLine(path.basename(place.cwd), 40) || program.name,
      agent: program.name,
      model: args.model ?? null,
      permissions: program.adapter ? (args.permissions ?? inherited) : program.declared,
      claims: [...new Set(args.claim?.map((claim) => realPath(path.resolve(context.cwd, claim))))],
      request: context.request,
    },
    start: {program, env, task, occasion: 'task'},
  };
};
