import {appendFileSync, renameSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {oneLine} from '../model/text.js';
import type {LogEvent} from '../protocol/views.js';
import {readRecords, toLines} from './durable.js';

const kept = 2000;
/** A refusal or fault that comes again within this time raises a count instead of making an entry. */
const foldWithin = 60_000;
const countDelay = 1000;

export type NewEvent = Omit<LogEvent, 'seq' | 'at' | 'count'>;

/** The latest events. A flood of refusals or notes cannot push the admissions out, or grow the file. */
export class EventLog {
  readonly #file: string;
  readonly #listeners = new Set<(event: LogEvent) => void>();
  readonly #folding = new Map<string, LogEvent>();
  readonly #counted = new Set<LogEvent>();
  #events: LogEvent[];
  #linesInFile: number;

  constructor(folder: string) {
    this.#file = path.join(folder, 'events.jsonl');
    const lines = readRecords<LogEvent>(this.#file);
    this.#linesInFile = lines.length;
    this.#events = [...new Map(lines.map((event) => [event.seq, event])).values()];
  }

  /** Oldest first. */
  latest(count: number = Infinity): LogEvent[] {
    return this.#events.slice(-count).map((event) => ({...event}));
  }

  subscribe(listener: (event: LogEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  add(fields: NewEvent): void {
    const now = Date.now();
    const {type, session, who, code, text} = fields;
    const key = type === 'refused' ? `${session} ${who} ${code}` : type === 'fault' ? text : null;
    const earlier = key === null ? undefined : this.#folding.get(key);
    if (earlier && now - Date.parse(earlier.at) < foldWithin) return this.#count(earlier, now);
    const seq = (this.#events.at(-1)?.seq ?? 0) + 1;
    const event = {seq, at: new Date(now).toISOString(), ...fields, text: oneLine(text, 400), count: 1};
    this.#events.push(event);
    if (key !== null) this.#folding.set(key, event);
    this.#publish([event]);
  }

  /** Writes the counts that are still waiting. */
  flush(): void {
    const events = [...this.#counted];
    this.#counted.clear();
    if (events.length > 0) this.#publish(events);
  }

  #count(event: LogEvent, now: number): void {
    event.count += 1;
    event.at = new Date(now).toISOString();
    if (this.#counted.size === 0) setTimeout(() => this.flush(), countDelay).unref();
    this.#counted.add(event);
  }

  #publish(events: LogEvent[]): void {
    try {
      this.#linesInFile += events.length;
      if (this.#linesInFile > 2 * kept) this.#compact();
      else appendFileSync(this.#file, toLines(events), {mode: 0o600});
    } catch {
      // With a full disk the log goes on in memory, and the next compaction writes it whole.
    }
    for (const event of events) for (const listener of this.#listeners) listener({...event});
  }

  #compact(): void {
    const noise = this.#events.filter(({type}) => type !== 'started' && type !== 'ended');
    const dropped = new Set(noise.slice(0, -kept / 2));
    this.#events = this.#events.filter((event) => !dropped.has(event)).slice(-kept);
    this.#folding.clear();
    this.#linesInFile = this.#events.length;
    writeFileSync(`${this.#file}.tmp`, toLines(this.#events), {mode: 0o600});
    renameSync(`${this.#file}.tmp`, this.#file);
  }
}
