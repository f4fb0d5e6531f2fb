import {fieldsOf} from '../agents/observe/fields.js';
import {parseFields, readRange, unlessMissing} from './files.js';
import type {Reservation} from './ledger.js';
import {isRunning, type Subagent} from './survey.js';

export const reservedFor = 120_000;

const resultWindow = 1024 * 1024;

/** Another hook's or the person's refusal fires no event for this hook, but the caller's transcript records it. */
const hasFailed = ({id, results: [file, offset]}: Reservation): boolean => {
  const bytes = unlessMissing(() => readRange(file, offset, resultWindow), Buffer.alloc(0));
  for (let at = bytes.indexOf(id); at >= 0;) {
    const end = bytes.indexOf(10, at);
    if (end < 0) break;
    const {content} = fieldsOf(parseFields(bytes.toString('utf8', bytes.lastIndexOf(10, at) + 1, end))?.message);
    const blocks = Array.isArray(content) ? content.map(fieldsOf) : [];
    if (blocks.some((block) => block.tool_use_id === id && block.is_error === true)) return true;
    at = bytes.indexOf(id, end);
  }
  return false;
};

/** The reservations that still hold a place, because no subagent's files hold it for them. */
export const stillPending = (reservations: Iterable<Reservation>, agents: Subagent[], now: number): Reservation[] => {
  const recent = [...reservations].filter(({at}) => now - at < reservedFor);
  if (recent.length === 0) return [];
  const byName = new Map<string | undefined, Subagent>();
  for (const agent of agents) byName.set(agent.id, agent).set(agent.toolUseId, agent).set(agent.workflow, agent);

  const linked = new Set(recent.map(({agent}) => agent));
  const unlabelled = agents.filter((agent) => agent.unlabelledSince && isRunning(agent) && !linked.has(agent.id));
  const hasAppeared = ({id, at, agent: name, idleSince}: Reservation): boolean => {
    if (byName.has(id)) return true;
    if (name !== undefined) {
      const agent = byName.get(name);
      return agent !== undefined && (isRunning(agent) || agent.modifiedAt !== idleSince);
    }
    // A transcript can come a moment before its meta file. A newer one than the launch is then taken to be its own.
    const index = unlabelled.findIndex(({unlabelledSince = 0}) => unlabelledSince > at);
    if (index >= 0) unlabelled.splice(index, 1);
    return index >= 0;
  };
  return recent.filter((reservation) => !hasAppeared(reservation) && !hasFailed(reservation));
};
