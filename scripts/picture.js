// Plays `clawd demo` in a real terminal, and saves the moment at which a session needs you as docs/dashboard.svg.
import {writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {toolPath} from '../test/helpers/instance.js';
import {openTerminal} from '../test/tui/terminal.js';
import {toSvg} from './svg.js';

const size = {columns: 110, rows: 36};
const endings = [];
const place = {env: {PATH: toolPath, LANG: 'C.UTF-8'}, work: tmpdir()};
const terminal = await openTerminal({teardown: (end) => endings.push(end)}, place, {...size, args: ['demo']});
try {
  await terminal.sees('1 needs you', 60_000);
  await terminal.sees('has a question');
  writeFileSync(new URL('../docs/dashboard.svg', import.meta.url), toSvg(await terminal.screen('-e', '-N'), size));
  await terminal.press('q');
  await terminal.sees('exit 0');
} finally {
  for (const end of endings) await end();
}
