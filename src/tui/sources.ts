import type {Desk} from '../protocol/desk.js';
import type {LogEvent, SessionView} from '../protocol/views.js';
import type {Line} from './draw/line.js';
import {isLive} from './rows.js';
import type {Scene} from './scene.js';
import {briefLines, diffLines, remark, resultLines, screenLines} from './views/documents.js';
import {eventLog} from './views/events.js';
import {limitsPage} from './views/limits.js';

export type Content = {
  /** Equal for equal content, which is then neither laid out nor drawn again. */
  digest: string;
  lines: (width: number) => Line[];
};

/** Where the text of the detail or a page comes from. */
export type Source = {
  key: string;
  /** It is read again when this changes. */
  version: unknown;
  /** For what changes with no event: the pause between reads while it is changing, and while it is still. */
  poll?: {busy: number; still: number};
  read: (desk: Desk) => Promise<Content>;
};

const content = <Data>(data: Data, lines: (data: Data, width: number) => Line[]): Content => ({
  digest: typeof data === 'string' ? data : JSON.stringify(data),
  lines: (width) => lines(data, width),
});

const screen = (text: string): Content =>
  content(text, (_, width) => (text.trim() ? screenLines(text, width) : remark('It has printed nothing.', width)));

const events = ({overview}: Scene, key: string, wanted: (event: LogEvent) => boolean): Source => ({
  key,
  version: overview,
  read: async (desk) =>
    content((await desk.ask('events', {})).events.filter(wanted).slice(-300), (list, width) =>
      list.length > 0 ? eventLog(list, width) : remark('Nothing has happened yet.', width),
    ),
});

const ofSession = (scene: Scene, session: SessionView): Source | undefined => {
  const {id, run, state, outcome, stalled, undelivered, changes} = session;
  const key = `${scene.tab} ${id}`;
  const version = [run, state, outcome, stalled, undelivered].join();
  const fixed = (text: string): Source => ({key, version, read: () => Promise.resolve(content(text, remark))});
  switch (scene.tab) {
    case 'screen':
      if (session.outside) return fixed('It runs outside clawd, so its screen is not here.');
      if (state === 'starting') return fixed('Starting…');
      if (!isLive(session)) return {key, version, read: async (desk) => screen((await desk.ask('logs', {id})).text)};
      return {key, version, poll: {busy: 120, still: 1000}, read: async (desk) => screen(await desk.screen(id))};
    case 'brief':
      return {key, version: run, read: async (desk) => content(await desk.ask('show', {id, brief: true}), briefLines)};
    case 'result':
      return {key, version, read: async (desk) => content(await desk.ask('show', {id}), resultLines)};
    case 'diff':
      if (!session.worktree) return fixed('It has no worktree of its own, so there is no diff.');
      return {
        key,
        version: version + JSON.stringify(changes),
        poll: isLive(session) ? {busy: 3000, still: 10_000} : undefined,
        read: async (desk) => content(await desk.ask('diff', {id}), (reply, width) => diffLines(id, reply, width)),
      };
    case 'events':
      return events(scene, key, (event) => event.session === id);
    case 'info':
      return undefined;
  }
};

export const sourceOf = (scene: Scene): Source | undefined => {
  const {view, overview, session} = scene;
  if (view.page === 'events') return events(scene, 'events', () => true);
  if (view.page === 'limits') {
    const read: Source['read'] = async (desk) =>
      content({limits: await desk.ask('limits', {}), strays: overview.strays}, ({limits, strays}, width) =>
        limitsPage(limits, strays, width),
      );
    return {key: 'limits', version: overview, read};
  }
  return session && !view.page ? ofSession(scene, session) : undefined;
};
