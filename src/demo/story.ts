import {existsSync} from 'node:fs';
import path from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {execa} from 'execa';
import {ask} from '../client/ask.js';
import {minute} from '../model/duration.js';
import {ClawdError} from '../model/errors.js';
import type {LogEvent} from '../protocol/views.js';
import {clientFlags, mainSession} from '../tmux/names.js';
import type {Stage} from './stage.js';

const lineFor = ({who, text, code}: LogEvent): string => `${who.padEnd(20)} ${text}${code ? ` [${code}]` : ''}`;

/** With no terminal to watch: prints the instance's own events as they happen, and answers in the person's place. */
export const tellStory = async (stage: Stage, print: (line: string) => void, signal: AbortSignal): Promise<void> => {
  const {paths, project} = stage;
  const giveUpAt = Date.now() + 2 * minute;
  let told = -1;
  for (let over = false; !over && !signal.aborted; await sleep(50)) {
    if (Date.now() > giveUpAt) throw new ClawdError('internal', 'The demo did not reach its end.');
    over = existsSync(path.join(project, 'finished'));
    const {events} = await ask('events', {}, {paths});
    for (const event of events.filter(({seq}) => seq > told)) {
      told = event.seq;
      print(lineFor(event));
      if (event.type !== 'needs_input') continue;
      print(`${'(you)'.padEnd(20)} would attach and answer; with no terminal, the demo types "y"`);
      await execa('tmux', [...clientFlags(paths), 'send-keys', '-t', `=${mainSession}:${event.session}`, 'y', 'Enter']);
    }
  }
};
