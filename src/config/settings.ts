import {findNodeAtLocation, getNodePath, getNodeValue, type Node} from 'jsonc-parser';
import type * as z from 'zod/mini';
import {formatDuration} from '../model/duration.js';
import {person, plainCommand} from '../model/session.js';
import {suggestion} from '../model/text.js';
import {errorAt, parseJsonc} from './jsonc.js';
import {type Settings, settingsFile, withDefaults} from './schema.js';

type Location = Array<string | number>;

/** The keys that may stand in the object at `location`. */
const knownKeys = (location: Location): string[] => {
  type Definition = {innerType?: z.ZodMiniType; valueType?: z.ZodMiniType; shape?: Record<string, z.ZodMiniType>};
  const open = (schema?: z.ZodMiniType): Definition => {
    const definition = (schema?.def ?? {}) as Definition;
    return definition.innerType ? open(definition.innerType) : definition;
  };
  let definition = open(settingsFile);
  for (const key of location) definition = open(definition.valueType ?? definition.shape?.[key]);
  return Object.keys(definition.shape ?? {});
};

/** JSON lets the later of two equal keys win, which would hide a limit that its author believes in. */
const repeatedKey = (node: Node): Node | undefined => {
  const seen = new Set<unknown>();
  for (const {children: [key, value] = []} of node.type === 'object' ? (node.children ?? []) : []) {
    if (seen.has(key?.value)) return value;
    seen.add(key?.value);
    const inner = value && repeatedKey(value);
    if (inner) return inner;
  }
  return undefined;
};

/** Checks the text of a settings file and fills in the defaults. `builtIn` names the agents that need no command. */
export const parseSettings = (file: string, text: string, builtIn: readonly string[]): Settings => {
  const tree = parseJsonc(file, text);
  if (!tree) return withDefaults({});
  const fail = (location: Location, problem: string, node = findNodeAtLocation(tree, location)): Error =>
    errorAt(file, text, (node?.parent ?? node)?.offset ?? 0, `${location.join('.') || 'The file'} ${problem}`);

  const repeated = repeatedKey(tree);
  if (repeated) throw fail(getNodePath(repeated), 'is given twice. Keep one.', repeated);

  const result = settingsFile.safeParse(getNodeValue(tree));
  if (!result.success) {
    const [issue] = result.error.issues as [z.core.$ZodIssue];
    const location = issue.path as Location;
    if (issue.code !== 'unrecognized_keys') throw fail(location, issue.message.replace(/\.?$/, '.'));
    const [key = ''] = issue.keys;
    const known = knownKeys(location);
    throw fail([...location, key], `is not a setting.${suggestion(key, known) || ` Known here: ${known.join(', ')}.`}`);
  }

  const settings = withDefaults(result.data);
  const {limits, agents, agent, keys} = settings;
  if (limits.timeout > limits.maxTimeout) {
    throw fail(['limits', 'timeout'], `is more than limits.maxTimeout (${formatDuration(limits.maxTimeout)}).`);
  }
  if (keys.back === keys.next) throw fail(['keys'], `uses ${keys.back} twice.`);
  for (const [name, {command, permissions}] of Object.entries(agents)) {
    if (!/^[\w.-]{1,40}$/.test(name) || name === plainCommand || name === person) {
      throw fail(['agents', name], 'cannot be the name of an agent. Choose another, of letters, digits and dashes.');
    }
    if (!builtIn.includes(name) && !command) throw fail(['agents', name], 'needs a command.');
    if (builtIn.includes(name) && permissions) {
      throw fail(['agents', name, 'permissions'], 'is for custom agents. Use --permissions for a built-in one.');
    }
  }
  const names = [...builtIn, ...Object.keys(agents)];
  if (agent !== null && !names.includes(agent)) {
    throw fail(['agent'], `names "${agent}", which is none of ${names.join(', ')}.`);
  }
  return settings;
};
