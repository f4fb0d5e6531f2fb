import {setTimeout as sleep} from 'node:timers/promises';
import {hostOf, type Session} from '../../model/session.js';
import {printable} from '../../model/text.js';
import {captureScreen, isInUse, paste, sendKeys} from '../../tmux/windows.js';
import type {Core, Runtime} from '../core.js';

/** An agent takes an Enter that follows a paste at once for part of the paste. */
const afterPaste = 150;
const showsWithin = 3000;

/** The screen that took no notice of the last paste. Nothing more is pasted while that shows. */
const deafScreens = new WeakMap<Runtime, string>();

const isFreeToType = async (core: Core, id: string, pane: string, runtime: Runtime): Promise<boolean> => {
  if (await isInUse(core.tmux, pane)) return false;
  runtime.watcher?.refresh();
  const {activity, typedAt} = core.store.require(id);
  return activity === 'idle' && (typedAt === null || typedAt <= runtime.turnAt);
};

/** Without the colours, spaces and borders that an input box puts between them. */
const lettersOf = (text: string): string => printable(text).replaceAll(/[^\p{L}\p{N}]/gu, '');

/** An input box shows the end of a paste, or the word "Pasted" in its place. */
const signsOf = (text: string, screen: string): number => {
  const end = text.split('\n').map(lettersOf).findLast(Boolean)?.slice(-12) ?? '';
  return lettersOf(screen).split(end).length + screen.split('Pasted').length;
};

/** A dialog that the agent has not told of drops a paste. The screen can change all the same, as when it is answered. */
const pasteShows = async ({tmux}: Core, pane: string, runtime: Runtime, text: string): Promise<boolean> => {
  const before = await captureScreen(tmux, pane);
  if (deafScreens.get(runtime) === before) return false;
  await paste(tmux, pane, text);
  for (let waited = 0; waited < showsWithin; waited += afterPaste) {
    await sleep(afterPaste);
    if (signsOf(text, await captureScreen(tmux, pane)) > signsOf(text, before)) return true;
  }
  deafScreens.set(runtime, before);
  return false;
};

/** Types into an agent that is known to be idle, with no draft, no copy mode and nobody attached. False is "not now". */
export const typeMessage = async (core: Core, session: Session, text: string): Promise<boolean> => {
  const {id, activity} = session;
  const pane = hostOf(session)?.pane;
  const runtime = core.runtimes.get(id);
  if (!pane || !runtime || activity !== 'idle' || !(await isFreeToType(core, id, pane, runtime))) return false;
  // The space keeps a last word such as @file, or a backslash, from swallowing the Enter.
  if (!(await pasteShows(core, pane, runtime, `${text} `))) return false;
  // Never a second try: an Enter that meets a dialog approves it.
  if (await isFreeToType(core, id, pane, runtime)) await sendKeys(core.tmux, pane, ['Enter']);
  return true;
};
