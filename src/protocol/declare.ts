import type {textLimits} from '../model/limits.js';

/** One argument of a command. It is plain data, so that a short call loads no schema library. */
export type Param = {
  /** A `duration` is text for people and models, and milliseconds on the socket. */
  type: 'string' | 'boolean' | 'duration' | 'list';
  help: string;
  /** Its name in the usage line, such as DIR. */
  value?: string;
  /** Given by position; a `list` takes the rest. `tail` is whatever follows `--`. */
  place?: 'position' | 'tail';
  required?: true;
  choices?: readonly string[];
  /** The size limit of a string; `word` unless given. Strings with a larger one take several words. */
  limit?: keyof typeof textLimits;
  /** `cli` keeps it from MCP, and `internal` from people too. */
  only?: 'cli' | 'internal';
};

export type Command = {
  summary: string;
  example: string;
  params: Record<string, Param>;
  /** The parameter that `--file` fills. */
  fileFills?: string;
};

export type Declaration = Command & {
  /** `person` is for the person alone. `descendant` also lets a session act on those below it. */
  access: 'anyone' | 'descendant' | 'person';
  /** Its name as an MCP tool, if it is one. */
  tool?: string;
  /** Whether an agent must get its user's approval to run it. */
  needsApproval?: true;
  /** Whether the caller's environment goes with it. */
  sendsEnvironment?: true;
};

type ValueOf<P extends Param> = P extends {choices: ReadonlyArray<infer Choice>}
  ? Choice
  : {string: string; boolean: boolean; duration: number; list: string[]}[P['type']];

/** The arguments that a command's parameters describe. */
export type ArgsOf<C extends Command, P extends C['params'] = C['params']> = {
  -readonly [K in keyof P as P[K] extends {required: true} ? K : never]: ValueOf<P[K]>;
} & {
  -readonly [K in keyof P as P[K] extends {required: true} ? never : K]?: ValueOf<P[K]>;
};
