import type {Activity} from '../model/session.js';
import type {Watcher, WatchSpec} from './agent.js';

const statusTitle = /^clawd:(working|idle|needs_input)(?::(.*))?$/;

/** A custom agent has no adapter. It may tell its status in its terminal's title, as `clawd:needs_input:QUESTION`. */
export const watchCustom = ({report}: WatchSpec): Watcher => ({
  refresh() {},
  title(title) {
    const [, activity, question = null] = statusTitle.exec(title) ?? [];
    if (activity) report({activity: activity as Activity, waitingFor: question});
  },
  close() {},
});
