import type {LocalCommand} from './command.js';

export const tour: Record<string, LocalCommand> = {};
