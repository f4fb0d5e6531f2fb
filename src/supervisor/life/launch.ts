import {mkdirSync} from 'node:fs';
import {sessionFolder} from '../../config/paths.js';
import {ClawdError, errnoOf, messageOf} from '../../model/errors.js';
import {plainCommand, type Session} from '../../model/session.js';
import type {Reply} from '../../protocol/replies.js';
import {replaceFile} from '../../store/durable.js';
import {briefFile, removeSessionFiles} from '../../store/session-files.js';
import {openWindow} from '../../tmux/windows.js';
import {remind} from '../care/mailbox.js';
import {type Call, type Core, inBackground, logEvent} from '../core.js';
import {nameOf} from '../identify.js';
import {digestOf, newMarker} from '../marker.js';
import {viewOf} from '../views.js';
import {discardWorktree, prepareWorktree} from '../worktrees.js';
import {commandLineOf, type Start} from './command-line.js';
import {notePane} from './exits.js';
import {inhabit} from './inhabit.js';
import type {Undo} from './reserve.js';
import {stopSession} from './stop.js';

const asFailure = (error: unknown): ClawdError => {
  if (error instanceof ClawdError) return error;
  const code = errnoOf(error) ? 'store_failed' : 'launch_failed';
  return new ClawdError(code, `The session could not be started: ${messageOf(error)}.`);
};

const run = async (core: Core, id: string, start: Start): Promise<string[]> => {
  const {store, paths} = core;
  const marker = newMarker(core);
  const session = store.update(id, {marker: digestOf(marker)});
  mkdirSync(sessionFolder(paths, id), {recursive: true, mode: 0o700});
  const line = commandLineOf(core, session, start, marker);
  // The record is durable before anything exists that it would have to account for.
  const writes = [
    store.commit(),
    ...(session.agent === plainCommand ? [] : [replaceFile(briefFile(paths, session), line.brief)]),
  ];
  await Promise.allSettled(writes);
  await Promise.all(writes);

  const {command, warnings} = await prepareWorktree(core, session, line.command);
  if (store.require(id).life.state !== 'starting') return [];
  const usesTitle = start.program.adapter?.usesTitle ?? session.agent !== plainCommand;
  const opened = openWindow(core.tmux, {session: id, cwd: session.cwd, env: line.env, command, usesTitle}).then(
    (pane) => {
      if (line.conversation) store.update(id, {conversation: line.conversation});
      inhabit(core, id, pane, line.env);
      if (line.message) remind(core, session, line.message);
      inBackground(core, notePane(core, id));
    },
  );
  core.opening.add(opened);
  await opened.finally(() => core.opening.delete(opened));
  return warnings;
};

const abandon = async (core: Core, session: Session, error: ClawdError, undo: Undo | undefined): Promise<void> => {
  await discardWorktree(session);
  // One that is being closed, or that an earlier supervisor admitted, ends like any other.
  if (!undo || core.store.require(session.id).life.state !== 'starting') {
    inBackground(core, stopSession(core, session.id, {outcome: 'failed', exitCode: null, reason: error.message}));
    return;
  }
  undo();
  if (session.run === 1) removeSessionFiles(core.paths, session.id);
  await core.store.save();
};

/**
 * Starts an admitted session, or takes the admission back. For a repeated request it joins the launch in progress,
 * finishes one that a crash interrupted, or does nothing.
 */
export const launch = async (
  {core, caller}: Pick<Call, 'core' | 'caller'>,
  {session, undo}: {session: Session; undo?: Undo},
  start: Start,
): Promise<Reply<'dispatch'>> => {
  const {id} = session;
  let warnings: string[] = [];
  if (!core.launches.has(id) && session.life.state === 'starting') {
    const attempt = async (): Promise<void> => {
      try {
        if (!undo) await discardWorktree(session);
        warnings = await run(core, id, start);
        const how = {task: 'started', resume: 'resumed', handoff: 'handed work'}[start.occasion];
        logEvent(core, 'started', session, `${how} by ${nameOf(caller)} (${session.agent})`);
      } catch (error) {
        await abandon(core, session, asFailure(error), undo);
        throw asFailure(error);
      }
    };
    core.launches.set(
      id,
      attempt().finally(() => core.launches.delete(id)),
    );
  }
  await core.launches.get(id);
  return {session: viewOf(core, id), warnings};
};
