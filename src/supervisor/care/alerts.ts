import {which} from '../../os/which.js';
import type {EventType, LogEvent} from '../../protocol/views.js';
import {type Core, inBackground} from '../core.js';

const alerting = new Set<EventType>(['needs_input', 'stalled', 'tree_finished', 'over_budget']);

/** A notifier that hangs must not pile up. */
const mostAtOnce = 8;

const desktopCommand = ({who, text}: LogEvent): string[] => {
  const title = `clawd: ${who}`;
  if (process.platform === 'darwin') {
    const script = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];
    return ['osascript', ...script.flatMap((line) => ['-e', line]), title, text];
  }
  // The body is read as markup, and backslashes in it as escapes.
  const body = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('\\', '\\\\');
  return ['notify-send', '--app-name=clawd', '--', title, body];
};

/** Rings the bell, sends a desktop notification and runs the user's command, for the events that want a person. */
export const sendAlerts = (core: Core): void => {
  let running = 0;
  const run = async ([program = '', ...args]: string[], input: string): Promise<void> => {
    if (running >= mostAtOnce) return;
    running++;
    try {
      const {execa} = await import('execa');
      // Outside the pane's POSIX session, and with nothing that leads to the private tmux server.
      const env = {TMUX: undefined, TMUX_PANE: undefined};
      await execa(program, args, {input, env, detached: true, stdout: 'ignore', stderr: 'ignore', timeout: 20_000});
    } finally {
      running--;
    }
  };
  core.events.subscribe((event) => {
    if (!alerting.has(event.type)) return;
    const {bell, desktop, command} = core.settings.notify;
    if (bell) process.stdout.write('\u0007');
    const notifier = desktopCommand(event);
    // With no desktop, as over SSH, it fails, and that is nobody's fault.
    if (desktop && which(notifier[0] ?? '', process.env.PATH)) void run(notifier, '').catch(() => {});
    if (!command) return;
    const sent = run(command, `${JSON.stringify(event)}\n`).catch(
      ({code, exitCode}: {code?: string; exitCode?: number}) => {
        // Not the whole command line, which may hold a token.
        throw new Error(`notify.command (${command[0]}) failed: ${code ?? `exit code ${exitCode}`}.`);
      },
    );
    inBackground(core, sent);
  });
};
