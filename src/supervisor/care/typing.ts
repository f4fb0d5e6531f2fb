import {setTimeout as sleep} from 'node:timers/promises';
import {hostOf, type Session} from '../../model/session.js';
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

/** A dialog that the agent has not told of drops a paste, and so leaves the screen as it was. */
const pasteShows = async ({tmux}: Core, pane: string, runtime: Runtime, text: string): Promise<boolean> => {
  const before = await captureScreen(tmux, pane);
  if (deafScreens.get(runtime) === before) return false;
  await paste(tmux, pane, text);
  for (let waited = 0; waited < showsWithin; waited += afterPaste) {
    await sleep(afterPaste);
    if ((await captureScreen(tmux, pane)) !== before) return true;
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
