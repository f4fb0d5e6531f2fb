import {builtInAgent, builtInAgents} from '../agents/built-in.js';
import {agentMarkedIn} from '../agents/environment.js';
import type {Caller, CallingAgent, Origin} from '../gate/caller.js';
import {type Environment, hostOf, plainCommand, type Session} from '../model/session.js';
import {idOf, isSame, lineageOf} from '../os/processes.js';
import {system} from '../os/system.js';
import type {ProcessInfo} from '../os/types.js';
import type {Context} from '../protocol/frames.js';
import {type Core, windowsOpened} from './core.js';
import {markerOf} from './marker.js';

type Lineage = ProcessInfo[];

const unknown: Caller = {kind: 'unknown', session: null, agent: null};

/** The live session that a process belongs to; `stray` if it is clawd's but no session's, null if it is outside. */
export const sessionOf = (core: Core, lineage: Lineage): Session | 'stray' | null => {
  const windowed = core.store.live().filter((session) => session.outside === null);
  const leaders = new Map(windowed.map((session) => [hostOf(session)?.process?.pid, session]));
  const server = lineage.findIndex((info) => isSame(info, core.server));
  const below = server === -1 ? lineage : lineage.slice(0, server);
  for (const info of below) {
    const session = leaders.get(info.pid);
    if (session && isSame(info, hostOf(session)?.process)) return session;
  }
  // Where the server adopts orphans, nothing outside it can be a session's.
  if (server === -1 && system.adoptOrphans) return null;
  // Outermost first: that process got its ties from the session, and those below it could have chosen theirs.
  for (const info of below.toReversed()) {
    const sharing = leaders.get(info.session);
    if (sharing) return sharing;
    const marker = markerOf(core, info.pid);
    if (marker) return windowed.find((session) => session.marker === marker) ?? 'stray';
  }
  return server === -1 ? null : 'stray';
};

const kindByName = ({name}: ProcessInfo): string | undefined =>
  builtInAgents.find((agent) => name.startsWith(agent.name))?.name;

/** Agents run each command in a fresh session, so an agent is known by its own process. */
const agentProcess = ([, ...ancestors]: Lineage, env: Environment, mcp: boolean): ProcessInfo | undefined => {
  if (mcp) return ancestors[0];
  // The agent sets the marks, so it is no further up than the first ancestor that has none.
  const unmarked = ancestors.findIndex(({pid}) => !agentMarkedIn(system.environment(pid) ?? {}));
  const near = unmarked === -1 ? ancestors : ancestors.slice(0, unmarked + 1);
  return near.find(kindByName) ?? near.find(({pid}) => String(pid) === env.CLAUDE_PID) ?? near.at(-1);
};

const outsideRoot = ({store}: Core, {key}: Origin): Session | null =>
  store.live().find((session) => session.outside === key && session.life.state === 'running') ?? null;

/** The person is known by their terminal. Scripts with none share one root. */
const thePerson = (core: Core, lineage: Lineage): Caller => {
  const top = lineage.findLast(({hasTerminal}) => hasTerminal);
  const origin = top ? {key: `terminal ${top.pid} ${top.start}`, process: idOf(top)} : {key: 'scripts', process: null};
  return {kind: 'person', session: outsideRoot(core, origin), origin, agent: null};
};

const outsideAgent = (core: Core, lineage: Lineage, env: Environment, {mcp}: Context): Caller => {
  const own = agentProcess(lineage, env, mcp !== undefined);
  if (!own) return unknown;
  // One Codex process can hold several conversations.
  const conversation = mcp?.conversation ?? env.CODEX_SESSION_ID ?? '';
  const origin = {key: `agent ${own.pid} ${own.start} ${conversation}`, process: idOf(own)};
  const name = kindByName(own) ?? agentMarkedIn(env) ?? 'agent';
  return {kind: 'agent', session: outsideRoot(core, origin), origin, agent: {name, level: null}};
};

const agentIn = (session: Session, pid: number, {mcp}: Context): CallingAgent | null => {
  if (session.agent === plainCommand) {
    const name = agentMarkedIn(system.environment(pid) ?? {}) ?? (mcp ? 'agent' : undefined);
    return name === undefined ? null : {name, level: null};
  }
  return {name: session.agent, level: session.permissions ?? (builtInAgent(session.agent) ? null : 'full')};
};

/** Who the process `pid` is. Nothing that it says of itself can make it more than that. */
export const identify = async (core: Core, pid: number, context: Context): Promise<Caller> => {
  const lineage = lineageOf(pid);
  if (!lineage) return unknown;
  let found = sessionOf(core, lineage);
  if (found === 'stray' && core.opening.size > 0) {
    await windowsOpened(core);
    found = sessionOf(core, lineage);
  }
  if (found === 'stray') return unknown;
  if (found) {
    // Its permissions may have changed a moment ago.
    core.runtimes.get(found.id)?.watcher?.refresh();
    const session = core.store.require(found.id);
    return {kind: 'session', session, agent: agentIn(session, pid, context)};
  }
  const env = system.environment(pid);
  if (!env) return unknown;
  return context.mcp || agentMarkedIn(env) ? outsideAgent(core, lineage, env, context) : thePerson(core, lineage);
};

/** The same caller, with its session as the store has it now. */
export const refreshed = (core: Core, caller: Caller): Caller => {
  if (caller.kind === 'unknown') return caller;
  if (caller.kind !== 'session') return {...caller, session: outsideRoot(core, caller.origin)};
  const session = core.store.get(caller.session.id);
  return session && hostOf(session) ? {...caller, session} : unknown;
};

/** A caller's name in the event log. */
export const nameOf = (caller: Caller): string => {
  if (caller.kind === 'unknown') return 'a stray process';
  if (caller.kind === 'person') return 'the person';
  return caller.session?.title ?? `${caller.agent?.name} (outside)`;
};
