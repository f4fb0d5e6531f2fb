import {builtInAgent} from '../../agents/built-in.js';
import {type Activity, hostOf, plainCommand, type Session} from '../../model/session.js';
import {oneLine} from '../../model/text.js';
import {announceFromHook, readWindowName} from '../../tmux/names.js';
import {paneTitle} from '../../tmux/windows.js';
import type {Core} from '../core.js';

const statusTitle = /^clawd:(working|idle|needs_input)(?::(.*))?$/;

const customPane = (session: Session | undefined): string | null =>
  session?.life.state === 'running' && session.agent !== plainCommand && !builtInAgent(session.agent)
    ? (hostOf(session)?.pane ?? null)
    : null;

/** A custom agent has no adapter. It may tell its status in its terminal's title, as `clawd:needs_input:QUESTION`. */
export const hearOwnStatus = ({store, tmux}: Core): void => {
  const read = async (id: string): Promise<void> => {
    const pane = customPane(store.get(id));
    const [, word, question] = (pane && statusTitle.exec(await paneTitle(tmux, pane))) || [];
    const session = store.get(id);
    if (!word || !session || !customPane(session)) return;
    const waitingFor = word === 'needs_input' && question ? oneLine(question, 300) : null;
    if (session.activity !== word || session.waitingFor !== waitingFor)
      store.update(id, {activity: word as Activity, waitingFor});
  };
  const listen = async (session: Session): Promise<void> => {
    const pane = customPane(session);
    if (!pane) return;
    await tmux.run(['set-hook', '-w', '-t', pane, 'pane-title-changed', announceFromHook('title')]);
    await read(session.id);
  };
  // A pane that has gone is noticed elsewhere.
  const quietly = (work: Promise<void>): void => void work.catch(() => {});

  for (const session of store.live()) quietly(listen(session));
  store.subscribe((changes) => {
    for (const {before, after} of changes) if (before?.life.state !== 'running') quietly(listen(after));
  });
  tmux.on('notification', (name, [, title = '']) => {
    const {id, happening} = readWindowName(title);
    if (name === 'window-renamed' && happening === 'title') quietly(read(id));
  });
};
