import bytes from 'bytes';
import * as z from 'zod/mini';
import {parseDuration} from '../model/duration.js';
import {messageOf} from '../model/errors.js';
import {defaultSubagents, type Limits, mostSubagents} from '../model/limits.js';
import {levels} from '../model/permissions.js';

/** What the reference page says of each key: its default, and its meaning. */
export const settingDocs = z.registry<{standard: string; help: string}>();

const setting = <Schema extends z.ZodMiniType>(schema: Schema, standard: string, help: string) => {
  const optional = z.optional(schema);
  settingDocs.add(optional, {standard, help});
  return optional;
};

const whole = (least: number, most: number) => {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.int({error}).check(z.gte(least, {error}), z.lte(most, {error}));
};

const parsed = (error: string, parse: (text: string) => number) =>
  z.pipe(
    z.string({error}),
    z.transform((text, context) => {
      try {
        return parse(text);
      } catch (cause) {
        context.issues.push({code: 'custom', message: messageOf(cause), input: text});
        return z.NEVER;
      }
    }),
  );

const duration = parsed('must be a duration in quotes, such as "30m"', (text) => parseDuration(text, 'is wrong'));

const size = parsed('must be a size in quotes, such as "512MB"', (text) => {
  const value = /^(0|[\d.]+ *[kmgt]?b)$/i.test(text) ? bytes.parse(text) : null;
  if (value === null) throw new Error('must be a size such as "512MB" or "2GB"');
  return value;
});

const commandError = 'must be a list of words, such as ["npm", "ci"]';
const command = z.array(z.string({error: commandError}), {error: commandError}).check(z.minLength(1, commandError));
const toggle = z.boolean({error: 'must be true or false'});
const price = z.number({error: 'must be dollars per million tokens'}).check(z.gte(0, 'must not be negative'));
const keyError = 'must be a key in tmux notation, such as "C-q", "M-b" or "F12"';
const key = z.string({error: keyError}).check(z.regex(/^((C-|M-|C-M-)[a-z0-9\\\]^_]|F([1-9]|1[0-2]))$/, keyError));
const notObject = {error: 'must be an object in braces'};
const group = <Shape extends Record<string, z.ZodMiniType>>(shape: Shape) => z.strictObject(shape, notObject);
const table = <Value extends z.ZodMiniType>(value: Value) => z.record(z.string(), value, notObject);

export const settingsFile = group({
  limits: z.optional(
    group({
      children: setting(whole(1, 200), '5', 'Live children for each session, 1 to 200.'),
      total: setting(whole(1, 10_000), '4 × children', 'Live dispatched sessions in all.'),
      rate: setting(whole(1, 100_000), 'max(10, total)', 'Admissions in any window. Roots that you open are free.'),
      rateWindow: setting(duration, '"10m"', 'The length of that sliding window.'),
      depth: setting(whole(0, 3), '1', 'Levels below a root, 0 to 3. At 1, children cannot dispatch.'),
      roots: setting(whole(1, 1000), '20', 'Live root windows.'),
      timeout: setting(duration, '"30m"', 'Working time for a dispatched session.'),
      maxTimeout: setting(duration, '"4h"', 'The most that `--timeout` may ask for.'),
      subagents: setting(whole(0, mostSubagents), '10', 'Subagents running at once in one agent session.'),
      dispatches: setting(whole(1, 1e6), '100', 'Dispatches for a root and all below it, until `unpause ID`.'),
      tokens: setting(z.nullable(whole(1, 1e15)), 'none', 'Tokens for a root and all below it, until `unpause ID`.'),
      minFreeMemory: setting(size, '"512MB"', 'No session starts with less memory available (Linux).'),
    }),
  ),
  planDue: setting(duration, '"3m"', 'How long a child may take to state its plan before one reminder.'),
  agent: setting(
    z.string({error: 'must be the name of an agent'}),
    "the caller's own kind, else the first installed",
    'The agent for a request that names none.',
  ),
  agents: z.optional(
    table(
      group({
        command: setting(
          command,
          'none',
          'An argument list; `{brief}` and `{briefFile}` are filled in. For a built-in name: its binary, then extra arguments.',
        ),
        permissions: setting(
          z.enum(levels, {error: `must be one of ${levels.join(', ')}`}),
          '"full"',
          'What a custom agent can do unasked.',
        ),
      }),
    ),
  ),
  worktrees: z.optional(
    group({
      setup: setting(table(command), 'none', "A repository's path, and the command to run first in its worktrees."),
    }),
  ),
  prices: setting(
    table(group({input: price, output: price, cacheRead: z.optional(price), cacheWrite: z.optional(price)})),
    'none',
    "A model's name, and its `input`, `output`, `cacheRead` and `cacheWrite` prices in dollars per million tokens.",
  ),
  notify: z.optional(
    group({
      bell: setting(toggle, 'true', 'Ring the terminal bell for an alert.'),
      desktop: setting(toggle, 'true', 'Send a desktop notification for an alert.'),
      command: setting(command, 'none', 'A program to run for each alert, with the event as JSON on its input.'),
    }),
  ),
  keys: z.optional(
    group({
      back: setting(key, '"C-q"', 'Returns from a session to the dashboard.'),
      next: setting(key, '"C-]"', 'Jumps to the next session that needs you.'),
    }),
  ),
  history: z.optional(
    group({
      keep: setting(whole(0, 1e6), '1000', 'Ended sessions to keep.'),
      age: setting(duration, '"30d"', 'How long to keep an ended session.'),
    }),
  ),
});

export type SettingsFile = z.output<typeof settingsFile>;

export type Settings = {
  limits: Limits;
  planDue: number;
  agent: string | null;
  agents: NonNullable<SettingsFile['agents']>;
  worktrees: {setup: Record<string, string[]>};
  prices: NonNullable<SettingsFile['prices']>;
  notify: {bell: boolean; desktop: boolean; command: string[] | null};
  keys: {back: string; next: string};
  history: {keep: number; age: number};
};

export const withDefaults = ({limits = {}, ...file}: SettingsFile): Settings => {
  const time = (text: string): number => parseDuration(text, 'default');
  const children = limits.children ?? 5;
  const total = limits.total ?? 4 * children;
  const maxTimeout = limits.maxTimeout ?? time('4h');
  return {
    limits: {
      rate: Math.max(10, total),
      rateWindow: time('10m'),
      depth: 1,
      roots: 20,
      timeout: Math.min(time('30m'), maxTimeout),
      subagents: defaultSubagents,
      dispatches: 100,
      tokens: null,
      minFreeMemory: 512 * 1024 * 1024,
      ...limits,
      children,
      total,
      maxTimeout,
    },
    planDue: file.planDue ?? time('3m'),
    agent: file.agent ?? null,
    agents: file.agents ?? {},
    worktrees: {setup: {}, ...file.worktrees},
    prices: file.prices ?? {},
    notify: {bell: true, desktop: true, command: null, ...file.notify},
    keys: {back: 'C-q', next: 'C-]', ...file.keys},
    history: {keep: 1000, age: time('30d'), ...file.history},
  };
};
