import type {PastSession, Span} from './history.js';

export type SessionReport = {
  conversation: string;
  cwd: string | null;
  startedAt: string;
  endedAt: string;
  launches: number;
  peak: number;
  /** Launches made while the cap or more were running. */
  overCap: number;
  /** Working time in seconds. */
  lifetime: {median: number; p90: number};
  /** The most at once in each equal part of the time from `startedAt` to `endedAt`. */
  timeline: number[];
};

const timelineParts = 60;

/** The nearest-rank percentile of sorted values. */
const percentile = (sorted: number[], share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;

const length = (spans: Span[]): number => spans.reduce((total, {start, end}) => total + end - start, 0);

export const summarise = ({conversation, cwd, agents}: PastSession, limit: number): SessionReport => {
  // One that ends as another starts does not overlap it, and one with a single message still ran for a moment.
  const steps = agents
    .flatMap((spans) =>
      spans.flatMap(({start, end}, index) => [
        {at: start, change: 1, isLaunch: index === 0},
        {at: Math.max(end, start + 1), change: -1, isLaunch: false},
      ]),
    )
    .sort((left, right) => left.at - right.at || left.change - right.change);
  const from = steps[0]?.at ?? 0;
  const to = steps.at(-1)?.at ?? 0;

  const timeline = Array.from({length: timelineParts}, () => 0);
  let running = 0;
  let overCap = 0;
  for (const [index, {at, change, isLaunch}] of steps.entries()) {
    if (isLaunch && running >= limit) overCap++;
    running += change;
    const until = steps[index + 1]?.at ?? at;
    const place = (time: number): number => ((time - from) / (to - from)) * timelineParts;
    for (let part = Math.floor(place(at)); until > at && part < place(until); part++) {
      timeline[part] = Math.max(timeline[part] ?? 0, running);
    }
  }

  const lifetimes = agents.map((spans) => length(spans) / 1000).sort((left, right) => left - right);
  return {
    conversation,
    cwd,
    startedAt: new Date(from).toISOString(),
    endedAt: new Date(to).toISOString(),
    launches: agents.length,
    peak: Math.max(...timeline),
    overCap,
    lifetime: {median: percentile(lifetimes, 0.5), p90: percentile(lifetimes, 0.9)},
    timeline,
  };
};
