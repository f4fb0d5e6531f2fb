import {render} from 'ink';
import type {ReactNode} from 'react';
import {messageOf} from '../model/errors.js';
import type {Desk} from '../protocol/desk.js';
import {say} from './commands.js';
import {createController} from './controller.js';
import {createCanvas} from './draw/canvas.js';
import {faultLines, Pane} from './draw/pane.js';
import {Stage} from './draw/stage.js';
import {createFeed} from './feed.js';
import {createDecoder, type Input} from './input.js';
import {sourceOf} from './sources.js';
import {App} from './views/app.js';

// The other screen, no wrapping at the margin, marked pastes, and the mouse.
const terminalModes = ['?1049h', '?7l', '?2004h', '?1000h', '?1006h'].map((mode) => `\u001B[${mode}`).join('');

/** Milliseconds. Changes share a frame; a new detail or an answer gets a moment to arrive; ages are in minutes. */
const delays = {change: 40, detail: 8, request: 25, clock: 10_000};

/** Shows the dashboard on this process's terminal for as long as the process lives. */
export const showDashboard = (desk: Desk): void => {
  const {stdin, stdout} = process;
  const canvas = createCanvas();
  let timer: NodeJS.Timeout | undefined;
  let due = Infinity;
  let watched = false;

  // Recording a fault is itself a change, so a lasting one must be recorded once only.
  const faults = new Set<string>();
  const fault = (error: unknown): void => {
    if (faults.size < 100 && faults.size < faults.add(messageOf(error)).size) desk.fault(error);
  };

  const drawIn = (delay: number): void => {
    if (performance.now() + delay >= due) return;
    clearTimeout(timer);
    due = performance.now() + delay;
    timer = setTimeout(draw, delay);
  };

  const controller = createController(desk, {changed: () => draw(), redraw: canvas.forget, fault});
  const feed = createFeed(desk, (first) => (first ? draw() : drawIn(0)));
  const reader = {lines: feed.lines, drew: controller.drew};
  const surface = {canvas, fault};
  const ink = render(null, {exitOnCtrlC: false, patchConsole: false, isScreenReaderEnabled: false});

  const paint = (compose: (screen: {width: number; height: number}) => ReactNode): void => {
    const screen = {width: stdout.columns, height: stdout.rows};
    canvas.begin(screen);
    ink.rerender(<Stage {...{surface, screen}}>{compose(screen)}</Stage>);
    const output = canvas.finish(desk.viewer()?.colour ?? true);
    if (output) stdout.write(output);
  };

  const draw = (): void => {
    clearTimeout(timer);
    due = Infinity;
    watched = desk.viewer() !== null;
    try {
      const scene = watched ? controller.scene() : null;
      if (feed.follow(scene ? sourceOf(scene) : undefined)) return drawIn(delays.detail);
      if (scene) paint((screen) => <App {...{scene, screen, reader}} />);
    } catch (error) {
      fault(error);
      paint(() => <Pane flexGrow={1} draw={(size) => faultLines(error, size)} />);
    }
    if (!watched) return;
    due = performance.now() + delays.clock;
    timer = setTimeout(() => {
      controller.expire();
      draw();
    }, delays.clock);
  };

  const handle = (input: Input): void => {
    if (input.type !== 'click' && input.type !== 'wheel') return controller.input(input);
    const {click, wheel} = canvas.at(input.x, input.y);
    const command = input.type === 'wheel' ? wheel?.(input.by) : click;
    if (command) controller.run(command);
  };

  const decode = createDecoder();
  stdout.write(terminalModes);
  stdin.setEncoding('utf8').on('data', (chunk: string) => {
    for (const input of decode(chunk)) {
      try {
        handle(input);
      } catch (error) {
        fault(error);
        controller.run(say(`That failed: ${messageOf(error)}`, 'bad'));
        // The way out must work even when nothing else does.
        if (input.type === 'key' && ['q', 'C-c'].includes(input.key)) controller.run({type: 'detach'});
      }
    }
    // A request that has just gone out gets the processor first; its answer draws.
    if (controller.busy()) drawIn(delays.request);
    else draw();
  });
  stdout.on('resize', () => {
    canvas.forget();
    draw();
  });
  desk.subscribe(() => {
    controller.expire();
    if (watched !== (desk.viewer() !== null)) draw();
    else if (watched) drawIn(delays.change);
  });
  paint(() => null);
  draw();
};
