/** The limits in force. Times are milliseconds and memory is bytes. */
export type Limits = {
  children: number;
  total: number;
  rate: number;
  rateWindow: number;
  depth: number;
  roots: number;
  timeout: number;
  maxTimeout: number;
  subagents: number;
  dispatches: number;
  tokens: number | null;
  minFreeMemory: number;
};

export const defaultSubagents = 10;
export const mostSubagents = 1000;

const mebibyte = 1024 * 1024;

/** The most bytes that each kind of text may have. */
export const textLimits = {
  prompt: mebibyte,
  result: 4 * mebibyte,
  message: 64 * 1024,
  /** One argument of a program; Linux allows 128 KiB. */
  argument: 100 * 1024,
  word: 4096,
} as const;
