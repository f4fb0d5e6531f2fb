// Runs in a session, for the calls that only a session can make: inside.js NAME STATUS WORD…
import {compare, run, timed} from './measure.js';

const [name, status, ...words] = process.argv.slice(2);
await compare(name, () => timed(() => run(['clawd', ...words], {env: process.env, status: Number(status)})));
