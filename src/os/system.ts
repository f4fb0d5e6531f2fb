import {darwin} from './darwin.js';
import {linux} from './linux.js';
import type {System} from './types.js';

export const system: System = process.platform === 'darwin' ? darwin : linux;
