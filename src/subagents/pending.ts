import {statSync} from 'node:fs';
import {fieldsOf} from '../model/fields.js';
import {parseFields, readRange} from './files.js';
import type {Reservation} from './ledger.js';
import {isRunning, type Subagent} from './survey.js';

export const reservedFor = 120_000;

const resultWindow = 1024 * 1024;

/** Another hook's or the person's refusal fires no event for this hook, but the caller's transcript records it. */
const hasFailed = ({id, results: [file, offset]}: Reservation): boolean => {
  const written = (statSync(file, {throwIfNoEntry: false})?.size ?? 0) - offset;
  if (written <= 0) return false;
  const bytes = readRange(file, offset, Math.min(written, resultWindow));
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
  const linked = new Set<string | undefined>(recent.flatMap(({agent}) => agent ?? []));
  const launches = new Set<string | undefined>(recent.map(({id}) => id));
  const byName = new Map<string | undefined, Subagent>();
  const unlabelled: Subagent[] = [];
  for (const agent of agents) {
    if (launches.has(agent.toolUseId)) byName.set(agent.toolUseId, agent);
    if (linked.has(agent.id) || linked.has(agent.workflow)) byName.set(agent.id, agent).set(agent.workflow, agent);
    else if (agent.unlabelledSince && isRunning(agent)) unlabelled.push(agent);
  }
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
