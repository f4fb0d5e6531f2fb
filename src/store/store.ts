import path from 'node:path';
import {Low} from 'lowdb';
import {ClawdError} from '../model/errors.js';
import {byAge, isLive, type Session} from '../model/session.js';
import {batched} from './batch.js';
import {appendRecords, readRecords, replaceFile, toLines} from './durable.js';
import {durableAdapter, emptyState, isSession, type State} from './state-file.js';

/** A session's record before and after some changes. It is new if it has no `before`. */
export type Change = {before: Session | undefined; after: Session};

type Shared = Omit<State, 'format' | 'sessions'>;

// Each write costs what the state file holds, so ended sessions move to the history file in small batches.
const endedInStateFile = 12;
const saveDelay = 1000;

/**
 * All sessions, in memory and on disk. Records are never altered, only replaced.
 * A change is saved within a second; whoever acknowledges one awaits `commitOrUndo`.
 */
export class Store {
  readonly #db: Low<State>;
  readonly #historyFile: string;
  readonly #all = new Map<string, Session>();
  readonly #live = new Map<string, Session>();
  readonly #children = new Map<string, Set<string>>();
  readonly #requests = new Map<string, string>();
  readonly #listeners = new Set<(changes: Change[]) => void>();
  #changed: Map<string, Session | undefined> | null = null;
  #rewriteHistory = false;
  #dirty = false;
  #saveIsDue = false;

  private constructor(db: Low<State>, historyFile: string) {
    this.#db = db;
    this.#historyFile = historyFile;
    // The last line for an id is its newest, and the state file is newer still.
    const history = readRecords<Session>(historyFile).filter(isSession);
    for (const session of [...history, ...Object.values(db.data.sessions)]) this.#index(session);
  }

  static async open(folder: string): Promise<Store> {
    const db = new Low(durableAdapter(path.join(folder, 'state.json')), emptyState());
    await db.read();
    return new Store(db, path.join(folder, 'history.jsonl'));
  }

  get state(): Readonly<Shared> {
    return this.#db.data;
  }

  readonly get = (id: string): Session | undefined => this.#all.get(id);

  /** The current record of a session that is known to exist. */
  require(id: string): Session {
    const session = this.#all.get(id);
    if (!session) throw new ClawdError('not_found', `There is no session ${id} any more.`);
    return session;
  }

  all(): Session[] {
    return [...this.#all.values()];
  }

  live(): Session[] {
    return [...this.#live.values()];
  }

  /** Oldest first. */
  childrenOf(id: string): Session[] {
    return [...(this.#children.get(id) ?? [])].map((child) => this.require(child)).sort(byAge);
  }

  /** The session whose current run a request opened, or that a parent made under a key. */
  openedBy(name: {request: string} | {parent: string; key: string}): Session | undefined {
    const id = this.#requests.get('request' in name ? name.request : `${name.parent}/${name.key}`);
    return id === undefined ? undefined : this.#all.get(id);
  }

  set(fields: Partial<Shared>): void {
    Object.assign(this.#db.data, fields);
    this.#touch();
  }

  put(session: Session): Session {
    const changed = this.#touch();
    if (!changed.has(session.id)) changed.set(session.id, this.#all.get(session.id));
    this.#index(session);
    this.#db.data.sessions[session.id] = session;
    return session;
  }

  update(id: string, fields: Partial<Session> | ((session: Session) => Partial<Session>)): Session {
    const session = this.require(id);
    return this.put({...session, ...(typeof fields === 'function' ? fields(session) : fields)});
  }

  /** Takes back a record that was never acknowledged, or drops an old one for good. */
  remove(id: string): void {
    const session = this.#all.get(id);
    if (!session) return;
    this.#rewriteHistory ||= !isLive(session);
    this.#unindex(session);
    this.#all.delete(id);
    delete this.#db.data.sessions[id];
    this.#touch();
  }

  /** Calls back with what changed, once in a turn of the event loop. */
  subscribe(listener: (changes: Change[]) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Resolves once every change made so far is on the disk. */
  readonly commit = batched(async () => {
    if (!this.#dirty) return;
    this.#dirty = false;
    try {
      await this.#saveHistory();
      await this.#db.write();
    } catch (error) {
      this.#saveLater();
      throw error;
    }
  });

  /** Commits a change that is about to be acknowledged. If the disk does not take it, `undo` takes it back. */
  async commitOrUndo(undo: () => void): Promise<void> {
    try {
      await this.commit();
    } catch (error) {
      undo();
      throw error;
    }
  }

  /** Commits facts that stand whether or not the disk takes them; a failed write is tried again. */
  readonly save = (): Promise<void> => this.commit().catch(() => {});

  async #saveHistory(): Promise<void> {
    const {sessions} = this.#db.data;
    const ended = Object.values(sessions).filter((session) => !isLive(session));
    const rewrite = this.#rewriteHistory;
    if (!rewrite && ended.length <= endedInStateFile) return;
    this.#rewriteHistory = false;
    try {
      await (rewrite
        ? replaceFile(this.#historyFile, toLines(this.all().filter((session) => !isLive(session))))
        : appendRecords(this.#historyFile, ended));
    } catch {
      // The state file still holds them, and may fit where the history does not.
      this.#rewriteHistory ||= rewrite;
      return;
    }
    for (const session of ended) if (sessions[session.id] === session) delete sessions[session.id];
  }

  #saveLater(): void {
    this.#dirty = true;
    if (this.#saveIsDue) return;
    this.#saveIsDue = true;
    setTimeout(() => {
      this.#saveIsDue = false;
      void this.save();
    }, saveDelay).unref();
  }

  #touch(): Map<string, Session | undefined> {
    this.#saveLater();
    if (this.#changed) return this.#changed;
    const changed = (this.#changed = new Map<string, Session | undefined>());
    setImmediate(() => {
      this.#changed = null;
      const changes = [...changed].flatMap(([id, before]) => {
        const after = this.#all.get(id);
        return after ? [{before, after}] : [];
      });
      for (const listener of this.#listeners) listener(changes);
    });
    return changed;
  }

  #names({request, parent, key}: Session): string[] {
    return [request ?? [], key ? `${parent}/${key.name}` : []].flat();
  }

  #index(session: Session): void {
    const {id, parent} = session;
    const old = this.#all.get(id);
    if (old) this.#unindex(old);
    this.#all.set(id, session);
    if (isLive(session)) this.#live.set(id, session);
    if (parent !== null) this.#children.set(parent, (this.#children.get(parent) ?? new Set<string>()).add(id));
    for (const name of this.#names(session)) this.#requests.set(name, id);
  }

  #unindex(session: Session): void {
    this.#live.delete(session.id);
    if (session.parent !== null) this.#children.get(session.parent)?.delete(session.id);
    for (const name of this.#names(session)) this.#requests.delete(name);
  }
}
