import {messageOf} from '../model/errors.js';
import type {Desk} from '../protocol/desk.js';
import {paragraph, type Line} from './draw/line.js';
import type {Content, Source} from './sources.js';

export type Feed = {
  /** Follows this source from now on, or none. Returns whether its first content is still to come. */
  follow: (source: Source | undefined) => boolean;
  lines: (width: number) => Line[];
};

const failure = (error: unknown): Content => ({
  digest: messageOf(error),
  lines: (width) => paragraph(messageOf(error), width, 'muted'),
});

type Followed = {source: Source; reading: boolean; pause: number; timer?: NodeJS.Timeout; content?: Content};

/** Keeps one source fresh, with one read at a time. A still screen is read ever less often. */
export const createFeed = (desk: Desk, changed: (first: boolean) => void): Feed => {
  let current: Followed | undefined;
  let laidOut: {content: Content; width: number; lines: Line[]} | undefined;

  const read = async (followed: Followed): Promise<void> => {
    const {version} = followed.source;
    clearTimeout(followed.timer);
    followed.reading = true;
    const content = await followed.source.read(desk).catch(failure);
    followed.reading = false;
    if (followed !== current) return;
    const {poll} = followed.source;
    const first = !followed.content;
    const same = content.digest === followed.content?.digest;
    if (!same) followed.content = content;
    if (followed.source.version !== version) void read(followed);
    else if (poll) {
      followed.pause = same ? Math.min(poll.still, Math.max(poll.busy, followed.pause * 1.5)) : poll.busy;
      followed.timer = setTimeout(() => void read(followed), followed.pause);
    }
    if (!same) changed(first);
  };

  return {
    follow(source) {
      if (source && current?.source.key === source.key) {
        const stale = current.source.version !== source.version;
        current.source = source;
        if (stale && !current.reading) void read(current);
        return false;
      }
      clearTimeout(current?.timer);
      laidOut = undefined;
      current = source && {source, reading: false, pause: 0};
      if (current) void read(current);
      return current !== undefined;
    },
    lines(width) {
      const content = current?.content;
      if (!content) return [];
      if (laidOut?.content !== content || laidOut.width !== width)
        laidOut = {content, width, lines: content.lines(width)};
      return laidOut.lines;
    },
  };
};
