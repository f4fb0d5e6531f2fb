import type {Settings} from '../config/schema.js';
import {keyLabel} from '../model/keys.js';
import {oneLine} from '../model/text.js';
import type {TmuxCommand} from './control.js';
import {mainSession} from './names.js';

/** A session's window, as the status line speaks of it. */
export type Shown = {window: string; title: string; facts: string[]; waiting: boolean};

// tmux does not expand an option's value again, so nothing in it can run. It does read styles there.
const asText = (text: string, length: number): string => oneLine(text, length).replaceAll('#', '##');

/** The way back comes first, so that a narrow terminal cuts something else. */
export const statusFormat = ({back, next}: Settings['keys']): string =>
  [
    `#[align=left range=left]#{?@mono,#[reverse],#[fg=colour231]#[bg=colour61]}#[bold] ${keyLabel(back)} #[nobold]dashboard #[norange default]`,
    '#[list=on] #[bold]#{@title}#[nobold] #{?pane_in_mode,· scrolling: q leaves,#{@facts}}#[nolist]',
    '#[align=right] #[range=right]#{?@others,#{?@mono,#[reverse],#[fg=colour16]#[bg=colour214]}',
    ` ▲ #{@others} #[bold]${keyLabel(next)} ,}#[norange default]`,
  ].join('');

const othersOf = (waiting: Shown[]): Record<string, string> => {
  const [first] = waiting;
  const rest = waiting.length > 1 ? `and ${waiting.length - 1} more need` : 'needs';
  return {'@next': first?.window ?? '', '@others': first ? `${asText(first.title, 20)} ${rest} you` : ''};
};

/** Gives a function that returns the commands to bring the status line up to date, and none if it is. */
export const statusWriter = (): ((sessions: Shown[]) => TmuxCommand[]) => {
  let written = new Map<string, string>();
  return (sessions) => {
    const waiting = sessions.filter((session) => session.waiting);
    const wanted = new Map<string, string>();
    const commands: TmuxCommand[] = [];
    const write = (window: string, options: Record<string, string | undefined>): void => {
      const scope = window ? ['-w', '-t', `=${mainSession}:${window}`] : ['-g', '-w'];
      for (const [name, value] of Object.entries(options)) {
        if (value !== undefined) wanted.set(window + name, value);
        if (value === written.get(window + name)) continue;
        commands.push(
          value === undefined ? ['set-option', '-u', ...scope, name] : ['set-option', ...scope, '--', name, value],
        );
      }
    };
    write('', othersOf(waiting));
    for (const session of sessions) {
      // One that waits points to those after it, so that the key goes round. The rest inherit the first.
      const at = waiting.indexOf(session);
      const others =
        at === -1
          ? {'@next': undefined, '@others': undefined}
          : othersOf([...waiting.slice(at + 1), ...waiting.slice(0, at)]);
      const facts = session.facts.map((fact) => `· ${asText(fact, 60)}`).join(' ');
      write(session.window, {'@title': asText(session.title, 40), '@facts': facts, ...others});
    }
    written = wanted;
    return commands;
  };
};
