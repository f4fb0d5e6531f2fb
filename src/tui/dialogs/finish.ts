import {plural} from '../../model/text.js';
import type {Reply} from '../../protocol/replies.js';
import type {Args} from '../../protocol/requests.js';
import type {SessionView} from '../../protocol/views.js';
import {ask, say, type Command} from '../commands.js';
import {descendantsOf, isLive} from '../rows.js';
import type {Scene} from '../scene.js';
import {ageOf} from '../words.js';
import {openQuestion, type Question} from './dialog.js';

const atStake = (sessions: SessionView[], now: number): Question['items'] =>
  sessions.map((session) => ({name: session.title, note: `${ageOf(session, now)}  ${session.plan ?? ''}`}));

export const close = (session: SessionView, {sessions, now}: Scene): Command => {
  const {id, title} = session;
  const live = descendantsOf(id, sessions).filter(isLive);
  const answer = (key: string, label: string, how: Omit<Args<'close'>, 'id'>): Question['answers'][number] => ({
    key,
    label,
    command: ask('close', {id, ...how}, ({closed}) => [
      say(closed.length > 1 ? `Closed ${plural(closed.length, 'session')}.` : `Closed ${title}.`),
    ]),
  });
  const kept = session.worktree ? ' Its worktree is kept.' : '';
  return openQuestion({
    title: `Close ${title}?`,
    danger: true,
    text: `This ends ${live.length > 0 ? `it and ${plural(live.length, 'live session')} below it` : 'all of its processes'}.${kept}`,
    items: atStake([session, ...live], now),
    answers:
      live.length > 0
        ? [
            answer('y', 'close all', {yes: true}),
            answer('o', 'only this one; its children go on', {keepChildren: true}),
          ]
        : [answer('y', 'close', {})],
  });
};

export const stop = ({overview, now}: Scene): Command => {
  const live = overview.sessions.filter(isLive);
  return openQuestion({
    title: 'Stop clawd?',
    danger: true,
    text:
      live.length > 0 ? `This ends ${plural(live.length, 'live session')} and the supervisor.` : 'No session is live.',
    items: atStake(live, now),
    answers: [{key: 'y', label: 'stop', command: ask('stop', {yes: true}, () => [])}],
  });
};

/** Checks first, so that the question can say what would happen. */
export const merge = ({id, title, changes}: SessionView): Command => {
  const merged = ({status, into}: Reply<'merge'>): Command[] => [
    say(status === 'resolving' ? `${title} is settling the conflict.` : `Merged ${title} into ${into}.`),
  ];
  const offer = ({status, into, committed}: Reply<'merge'>): Command[] => [
    status === 'nothing'
      ? say(`${title} has nothing to merge into ${into}.`, 'warn')
      : openQuestion({
          title: `Merge ${title} into ${into}?`,
          text: 'It merges without a conflict.',
          items: [
            ...(changes?.commits ?? []).map((note) => ({name: 'commit', note})),
            ...committed.map((note) => ({name: 'uncommitted', note})),
          ],
          answers: [
            {key: 'y', label: 'merge', command: ask('merge', {id}, merged)},
            {key: 's', label: 'squash', command: ask('merge', {id, squash: true}, merged)},
          ],
        }),
  ];
  return ask('merge', {id, check: true}, offer, ({code, message}) => {
    if (code !== 'merge_conflict') return undefined;
    const answers = [{key: 'r', label: 'let it resolve', command: ask('merge', {id, resolve: true}, merged)}];
    return [openQuestion({title: `${title} does not merge`, text: message, items: [], answers})];
  });
};

const cleaned = ({removed, kept, pruned}: Reply<'clean'>): Command[] => {
  const text = `Removed ${plural(removed.length, 'worktree')} and ${plural(pruned, 'old session')}.`;
  if (kept.length === 0) return [say(text)];
  const items = kept.map(({id, reason}) => ({name: id, note: reason}));
  return [openQuestion({title: 'Cleaned', text: `${text} These were kept:`, items, answers: []})];
};

export const clean = openQuestion({
  title: 'Clean up?',
  text: 'This removes the worktrees that are merged or empty, and prunes old history. Unmerged work is kept.',
  items: [],
  answers: [{key: 'y', label: 'clean', command: ask('clean', {}, cleaned)}],
});
