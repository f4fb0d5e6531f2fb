import {briefArgument, type BriefSpec, instructions, writeBrief} from '../../agents/brief.js';
import {markerVariable, sessionEnvironment} from '../../agents/environment.js';
import {withoutLevelOptions} from '../../agents/levels.js';
import {fillIn, type Program} from '../../agents/resolve.js';
import {launcherPath, sessionFolder} from '../../config/paths.js';
import {type Environment, plainCommand, type Session} from '../../model/session.js';
import {briefFile} from '../../store/session-files.js';
import type {Core} from '../core.js';

/** What a launch needs that the session's record does not hold. The environment is never stored. */
export type Start = {
  program: Program;
  env: Environment;
  task: string | null;
  occasion: BriefSpec['occasion'];
};

export type CommandLine = {
  command: string[];
  env: Environment;
  brief: string;
  conversation: string | null;
  /** The brief, where the command line cannot carry it. */
  message?: string;
};

/** The exact program, arguments, environment and brief of a session's run. Its folder must exist. */
export const commandLineOf = (core: Core, session: Session, start: Start, marker: string): CommandLine => {
  const {paths, settings} = core;
  const {program, task, occasion} = start;
  const {adapter} = program;
  const env = sessionEnvironment(start.env, paths, {CLAWD_SESSION: session.id, [markerVariable]: marker});
  if (program.name === plainCommand) return {command: program.command, env, brief: '', conversation: null};

  const speech = adapter?.speaks ?? 'cli';
  const mayDispatch = session.depth < settings.limits.depth && session.handedTo === null;
  const howToDispatch = mayDispatch ? instructions(speech, settings.limits) : null;
  const spec = {session, speech, occasion, task: task ?? '', mayDispatch, preface: adapter ? null : howToDispatch};
  const file = briefFile(paths, session);
  const brief = task === null ? '' : writeBrief(spec);
  const argument = briefArgument(spec, brief, file);
  if (!adapter) {
    const command = fillIn(program.command, {brief: argument, briefFile: file});
    return {command, env: {...env, CLAWD_BRIEF_FILE: file}, brief, conversation: null};
  }
  const launch = adapter.launch({
    id: session.id,
    title: session.title,
    cwd: session.cwd,
    folder: sessionFolder(paths, session.id),
    launcher: launcherPath(paths),
    env,
    brief: task === null ? null : argument,
    briefFile: file,
    instructions: howToDispatch,
    model: session.model,
    permissions: session.permissions,
    resume: session.conversation,
    subagentLimit: settings.limits.subagents,
  });
  const own = session.permissions === null ? program.command : withoutLevelOptions(program.name, program.command);
  return {
    command: [...own, ...launch.args],
    env: {...env, ...launch.env},
    brief,
    conversation: launch.conversation ?? null,
    message: launch.briefAsMessage,
  };
};
