import type {Signal} from '../agent.js';

/** Passes on only what has changed, since titles blink and files are rewritten with the same news. */
export const changesOnly = (report: (signal: Signal) => void): ((signal: Signal) => void) => {
  const known: Signal = {};
  return (signal) => {
    const differs = (key: keyof Signal): boolean => signal[key] !== undefined && signal[key] !== known[key];
    const changed = (Object.keys(signal) as Array<keyof Signal>).filter(differs);
    if (changed.length === 0) return;
    const news: Signal = Object.fromEntries(changed.map((key) => [key, signal[key]]));
    // The three describe one state, and travel together.
    if (signal.activity && ('activity' in news || 'waitingFor' in news || 'background' in news)) {
      const {activity, waitingFor = null, background = false} = signal;
      Object.assign(news, {activity, waitingFor, background});
    }
    Object.assign(known, news);
    report(news);
  };
};

/** What a tool call is about, for a person: its command, question, file or address, else the tool's name. */
export const describeCall = (tool: string | undefined, detail: unknown): string | undefined => {
  const text = Array.isArray(detail) ? detail.join(' ') : detail;
  if (typeof text !== 'string' || !text) return tool;
  return tool ? `${tool}: ${text.slice(0, 2000)}` : text.slice(0, 2000);
};
