import {errnoOf, messageOf, type ErrorCode} from '../model/errors.js';
import type {Desk, Overview, Viewer} from '../protocol/desk.js';
import type {SessionView} from '../protocol/views.js';
import {say, type Command, type Request} from './commands.js';
import type {Window} from './draw/panel.js';
import type {Input} from './input.js';
import {respond} from './respond.js';
import {buildScene, type Scene} from './scene.js';
import {initialView, reduce} from './state.js';

export type Controller = {
  /** Null until a terminal has looked. */
  scene: () => Scene | null;
  /** Marks the overview as out of date. It is read when it is next needed. */
  expire: () => void;
  /** Whether a form is waiting for its answer. */
  busy: () => boolean;
  input: (input: Input) => void;
  run: (command: Command) => void;
  drew: (window: Window & {rest: number}) => void;
};

type Hooks = {changed: () => void; redraw: () => void; fault: (error: unknown) => void};

const noticeTime = 5000;

/** Holds the view, and carries out commands. Each input sees what the one before it did, drawn or not. */
export const createController = (desk: Desk, {changed, redraw, fault}: Hooks): Controller => {
  let view = initialView;
  let viewer: Viewer | null = null;
  let known: {overview: Overview; sessions: SessionView[]} | undefined;
  let history: Map<string, SessionView> | undefined;
  let last: Scene | undefined;
  let drawn = {top: 0, shown: 1, total: 0, rest: 0};
  let noticeTimer: NodeJS.Timeout | undefined;

  const learn = (): NonNullable<typeof known> => {
    const overview = desk.overview();
    for (const session of overview.sessions) history?.set(session.id, session);
    return {overview, sessions: history ? [...history.values()] : overview.sessions};
  };

  const scene = (): Scene | null => {
    viewer = desk.viewer() ?? viewer;
    if (!viewer) return null;
    last = buildScene({...(known ??= learn()), view, viewer, now: Date.now()}, last);
    if (last.session) view = reduce(view, {type: 'select', id: last.session.id});
    return {...last, view};
  };

  const follow = (work: Promise<Command[] | void>, failed?: Request['failed']): void => {
    work
      .catch((error: unknown) => {
        const failure = {code: (errnoOf(error) ?? 'internal') as ErrorCode, message: messageOf(error)};
        return failed?.(failure) ?? [say(failure.message, 'bad')];
      })
      .then((commands) => {
        known = undefined;
        for (const command of commands ?? []) run(command);
        changed();
      })
      .catch(fault);
  };

  const loadHistory = async (): Promise<void> => {
    const {sessions} = await desk.ask('ls', {all: true});
    if (view.history) history = new Map(sessions.map((session) => [session.id, session]));
  };

  const run = (command: Command): void => {
    switch (command.type) {
      case 'ask':
        return follow(
          desk.ask(command.verb, command.args).then((reply) => command.done(reply as never)),
          command.failed,
        );
      case 'attach':
        return follow(desk.attach(command.id));
      case 'detach':
      case 'demo':
        return follow(desk[command.type]());
      case 'redraw':
        return redraw();
      case 'press':
        return input({type: 'key', key: command.key});
      case 'scrollBy': {
        const by = (command.lines ?? 0) + Math.trunc((command.pages ?? 0) * drawn.shown);
        drawn.top = Math.max(0, Math.min(drawn.total - drawn.shown, drawn.top + by));
        return run({type: 'set', view: {scroll: drawn.top === drawn.rest ? null : drawn.top}});
      }
      default: {
        const before = view;
        view = reduce(view, command);
        if (view.history && !before.history) follow(loadHistory());
        if (!view.history && history) history = known = undefined;
        if (view.notice === before.notice) return;
        clearTimeout(noticeTimer);
        // A failure stays until the next key, since the person may have looked away.
        if (view.notice && view.notice.tone !== 'bad') {
          noticeTimer = setTimeout(() => follow(Promise.resolve([{type: 'set', view: {notice: null}}])), noticeTime);
        }
      }
    }
  };

  const input = (event: Input): void => {
    run({type: 'set', view: {notice: null}});
    const now = scene();
    for (const command of now ? respond(now, event) : []) run(command);
  };

  return {
    scene,
    busy: () => view.dialog?.kind === 'form' && view.dialog.busy,
    input,
    run,
    expire() {
      known = undefined;
    },
    drew(window) {
      drawn = window;
    },
  };
};
