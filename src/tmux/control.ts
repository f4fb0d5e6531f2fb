import {type ChildProcess, spawn} from 'node:child_process';
import {EventEmitter} from 'node:events';
import {setTimeout as sleep} from 'node:timers/promises';
import type {Paths} from '../config/paths.js';
import {LineReader} from '../protocol/frames.js';
import {controlParser} from './control-output.js';
import {clientFlags, mainSession} from './names.js';
import {quote} from './quote.js';

export type TmuxCommand = readonly string[];

/** The connection ended first, so nobody knows whether the command ran. */
export class Dropped extends Error {}

type Waiting = {resolve: (lines: string[]) => void; reject: (error: Error) => void};

type Events = {
  notification: [name: string, words: string[]];
  /** Whatever happened meanwhile was not reported. */
  reconnected: [];
  /** The server cannot be reached any more. */
  lost: [];
};

const attempts = 6;

/** The one control-mode connection to the server. It reconnects by itself. */
export class Control extends EventEmitter<Events> {
  #client!: ChildProcess;
  #waiting: Waiting[] = [];
  #failures = 0;
  #lost = false;

  constructor(
    readonly program: string,
    private readonly paths: Paths,
  ) {
    super();
    this.#connect();
  }

  /** Sends commands in one write, so that tmux runs them all before it does anything else. None is repeated. */
  send(...commands: TmuxCommand[]): Array<Promise<string[]>> {
    if (this.#lost) return commands.map(() => Promise.reject(new Error('The tmux server is gone.')));
    this.#client.stdin?.write(commands.map((command) => `${command.map(quote).join(' ')}\n`).join(''));
    return commands.map(() => new Promise((resolve, reject) => this.#waiting.push({resolve, reject})));
  }

  /** The output of the last of some commands that are safe to run twice. */
  async run(...commands: TmuxCommand[]): Promise<string[]> {
    for (;;) {
      try {
        return (await Promise.all(this.send(...commands))).at(-1) ?? [];
      } catch (error) {
        if (!(error instanceof Dropped)) throw error;
      }
    }
  }

  #connect(): void {
    const args = [...clientFlags(this.paths), '-C', 'attach', '-f', 'no-output,ignore-size', '-t', `=${mainSession}`];
    // Detached, so that a key or a hang-up in the owner's pane does not reach it.
    const client = spawn(this.program, args, {stdio: ['pipe', 'pipe', 'ignore'], env: {}, detached: true});
    const lines = new LineReader();
    const parse = controlParser();
    this.#client = client;
    client.stdout.on('data', (chunk: Buffer) => {
      for (const output of lines.push(chunk).map(parse)) {
        if (output?.kind === 'notification') this.emit('notification', output.name, output.words);
        else if (output) this.#answer(output.ok, output.lines);
      }
    });
    client.stdin.on('error', () => {});
    // The server holds the pipes too, so they need not close when the client dies.
    const dropped = (): void => {
      client.removeAllListeners().stdout.destroy();
      client.stdin.destroy();
      void this.#reconnect();
    };
    client.on('error', dropped).on('exit', dropped);
  }

  #answer(ok: boolean, lines: string[]): void {
    this.#failures = 0;
    const waiting = this.#waiting.shift();
    if (ok) waiting?.resolve(lines);
    else waiting?.reject(new Error(`tmux: ${lines.join(' ')}`));
  }

  async #reconnect(): Promise<void> {
    await sleep(this.#failures * 20);
    const waiting = this.#waiting;
    this.#waiting = [];
    this.#lost = ++this.#failures > attempts;
    if (!this.#lost) this.#connect();
    for (const {reject} of waiting) reject(new Dropped('The connection to tmux dropped.'));
    if (this.#lost) this.emit('lost');
    else this.emit('reconnected');
  }
}
