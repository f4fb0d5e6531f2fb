/** What an agent may do unasked, narrowest first. */
export const levels = ['ask', 'edits', 'auto', 'full'] as const;

export type Level = (typeof levels)[number];

export const isWider = (level: Level, than: Level): boolean => levels.indexOf(level) > levels.indexOf(than);
