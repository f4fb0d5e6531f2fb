import type {ArgsOf, Command} from '../../protocol/declare.js';
import type {Output} from '../output.js';

/** A verb that does its work in the caller's own process. One that prints for itself gives its exit status. */
export type LocalCommand = Command & {run: (args: never, json: boolean) => Output | number | Promise<Output | number>};

export const localCommand = <const C extends Command>(
  command: C,
  run: (args: ArgsOf<C>, json: boolean) => ReturnType<LocalCommand['run']>,
): LocalCommand => ({...command, run});

/** For a verb whose text is its data. */
export const textOutput = (text: string): Output => ({data: {text}, text: () => text});
