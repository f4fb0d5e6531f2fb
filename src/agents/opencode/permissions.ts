import {type Fields, fieldsOf} from '../../model/fields.js';

// In opencode the last rule that matches wins, and settings from clawd come after the user's. The star keeps
// clawd's keys from replacing the user's own in the merge.
export const keyFor = (permission: string): string => `${permission}**`;

export const isOwnKey = (key: string): boolean => key.endsWith('**');

/** Rules that make these permissions ask, whatever else is set. They hold even if the plugin does not load. */
export const askRules = (permissions: readonly string[]): Fields =>
  Object.fromEntries(permissions.map((permission) => [keyFor(permission), 'ask']));

/** A table of rules with the user's blanket `allow`s of the `guarded` permissions turned to `ask`. */
export const withoutBlanketAllows = (table: unknown, guarded: readonly string[]): Fields => {
  const entries = Object.entries(typeof table === 'string' ? {'*': table} : fieldsOf(table));
  const narrowed = entries.flatMap(([key, rule]): Array<[string, unknown]> => {
    const stem = key.split(/[*?]/)[0] ?? '';
    const isGuarded = guarded.some((name) => name === key || (stem !== key && name.startsWith(stem)));
    if (isOwnKey(key) && rule === 'ask') return [];
    if (!isGuarded || (rule !== 'allow' && fieldsOf(rule)['*'] !== 'allow')) return [[key, rule]];
    // Without it, opencode's defaults still allow reading.
    if (key === '*' && rule === 'allow') return [];
    return [[key, rule === 'allow' ? 'ask' : {...fieldsOf(rule), '*': 'ask'}]];
  });
  return Object.fromEntries(narrowed);
};
