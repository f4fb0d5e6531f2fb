import {formatDuration, parseDuration} from '../../model/duration.js';
import {plural} from '../../model/text.js';
import type {SessionView} from '../../protocol/views.js';
import {ask, say, type Command} from '../commands.js';
import {field, openForm} from './dialog.js';

export const send = ({id, title}: SessionView): Command =>
  openForm({
    id: `send ${id}`,
    title: `Send to ${title}`,
    verb: 'send',
    fields: [field('text', 'Message', '', {multiline: true, hint: 'It arrives when the session can take it.'})],
    submit(value) {
      if (!value('text').trim()) throw new Error('Write the message first.');
      return ask('send', {id, text: value('text')}, () => [say(`Sent to ${title}.`)]);
    },
  });

export const extend = ({id, title}: SessionView): Command =>
  openForm({
    id: `extend ${id}`,
    title: `More time for ${title}`,
    verb: 'extend',
    fields: [field('by', 'Add', '', {hint: '30m'})],
    submit(value) {
      const by = parseDuration(value('by').trim() || '30m', 'Add');
      return ask('extend', {id, by}, () => [say(`${title} has ${formatDuration(by)} more.`)]);
    },
  });

export const toggleTakeover = ({id, title, takenOver}: SessionView): Command =>
  takenOver
    ? ask('release', {id}, () => [say(`Gave ${title} back.`)])
    : ask('takeover', {id}, () => [say(`${title} is yours: no deadline and no reminders.`)]);

/** For one tree, or with no root for everything. */
export const pause = (root?: SessionView): Command =>
  ask('pause', {id: root?.id}, ({interrupted}) => [
    say(`Paused ${root?.title ?? 'everything'}; ${plural(interrupted, 'agent')} interrupted.`, 'warn'),
  ]);

export const unpause = (root?: SessionView): Command =>
  ask('unpause', {id: root?.id}, () => [
    say(root ? `${root.title} may go on, with a new allowance.` : 'The gate is open.'),
  ]);

export const reload = ask('reload', {}, () => [say('Read the settings again.')]);
